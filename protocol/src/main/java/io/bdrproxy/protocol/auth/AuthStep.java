package io.bdrproxy.protocol.auth;

import io.bdrproxy.protocol.frame.PayloadReader;
import io.bdrproxy.protocol.message.ErrorPacket;

/** What a packet from the server means during a login. */
@SuppressWarnings("ArrayRecordComponent")
public sealed interface AuthStep {
    record Accepted() implements AuthStep {}

    record Denied() implements AuthStep {}

    /** Start again with this plugin, in place of the first or as a further factor. */
    record Switch(AuthPlugin plugin, byte[] scramble) implements AuthStep {}

    /** caching_sha2_password found the password in its cache, and an OK follows with no answer. */
    record CacheHit() implements AuthStep {}

    /** caching_sha2_password wants the password itself. */
    record CacheMiss() implements AuthStep {}

    record Data(byte[] data) implements AuthStep {}

    static AuthStep parse(byte[] payload, AuthPlugin current) {
        var reader = new PayloadReader(payload);
        int marker = payload.length == 0 ? -1 : reader.int1();
        if (marker == 0x00) {
            return new Accepted();
        }
        if (marker == ErrorPacket.MARKER) {
            return new Denied();
        }
        // MariaDB's dialog plugin also starts its prompts with 0x02, but they name no plugin.
        if (marker == 0xFE || marker == 0x02) {
            return new Switch(AuthPlugin.named(reader.terminated()), reader.rest());
        }
        byte[] data = reader.rest();
        if (current == AuthPlugin.CACHING_SHA2 && data.length == 1) {
            return data[0] == 3 ? new CacheHit() : new CacheMiss();
        }
        return new Data(data);
    }
}
