package io.bdrproxy.proxy.switchover;

import io.bdrproxy.protocol.message.LoginRequest;
import io.bdrproxy.proxy.login.Handshake;

/** How a session logged in, and as whom it now runs. */
public record Identity(Handshake handshake, LoginRequest request, String user) {}
