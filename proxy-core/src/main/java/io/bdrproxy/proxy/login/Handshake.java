package io.bdrproxy.proxy.login;

import io.bdrproxy.protocol.message.Capabilities;
import io.bdrproxy.protocol.message.Greeting;

/** What client and server agreed before anyone was authenticated. It holds for the life of the session. */
public record Handshake(Greeting greeting, Capabilities capabilities, boolean clientTls, boolean backendTls) {}
