package io.bdrproxy.proxy.conversation;

import io.bdrproxy.protocol.message.Capabilities;
import io.bdrproxy.protocol.response.ReplyTracker;
import io.bdrproxy.proxy.leg.Legs;
import io.bdrproxy.proxy.leg.Tap;

/** A session that has logged in: its legs, the format spoken on them, and who follows the commands and the replies. */
public record Line(Legs legs, Capabilities capabilities, ReplyTracker tracker, Tap tap) {}
