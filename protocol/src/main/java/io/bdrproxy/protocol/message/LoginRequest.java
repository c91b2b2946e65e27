package io.bdrproxy.protocol.message;

import static io.bdrproxy.protocol.message.Capabilities.CONNECT_WITH_DB;
import static io.bdrproxy.protocol.message.Capabilities.LENGTH_ENCODED_AUTH;
import static io.bdrproxy.protocol.message.Capabilities.MYSQL;
import static io.bdrproxy.protocol.message.Capabilities.PLUGIN_AUTH;
import static io.bdrproxy.protocol.message.Capabilities.PROTOCOL_41;
import static io.bdrproxy.protocol.message.Capabilities.SECURE_CONNECTION;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.bdrproxy.protocol.auth.AuthPlugin;
import io.bdrproxy.protocol.frame.MalformedPacketException;
import io.bdrproxy.protocol.frame.PayloadReader;
import io.bdrproxy.protocol.frame.PayloadWriter;
import io.netty.buffer.Unpooled;
import java.util.Arrays;
import java.util.Set;

/**
 * A handshake response or a COM_CHANGE_USER: who wants in, and the first answer of which plugin. What a server would
 * count as a broken handshake is refused here, since it would count against the address that all clients share.
 */
public final class LoginRequest {
    /** The fixed start of a handshake response. Sent alone, it asks for TLS. */
    public static final int FIXED_LENGTH = 32;

    private static final int COLLATION = 8;
    private static final int MAX_ATTRIBUTES = 0xFFFF;
    private static final Set<Long> WIDE_COLLATIONS = Set.of(35L, 54L, 55L, 56L, 60L, 61L, 62L, 90L);
    private static final int EXTENDED_FLAGS = 28;
    private static final int UTF8MB4_GENERAL = 45;

    private final byte[] payload;
    private final String user;
    private final boolean hasSchema;
    private final String schema;
    private final int answerStart;
    private final int answerEnd;
    private final byte[] answer;
    private final int pluginStart;

    /** How many zeros the packet leaves out because it ends before its plugin. The servers take them as given. */
    private final int omitted;

    private final String plugin;
    private final int pluginEnd;

    private LoginRequest(byte[] payload, Capabilities flags, boolean changeUser) {
        this.payload = payload;
        var reader = new PayloadReader(payload).skip(changeUser ? 1 : FIXED_LENGTH);
        user = new String(ended(reader, "user").getBytes(ISO_8859_1), UTF_8);
        answerStart = reader.position();
        if (flags.has(LENGTH_ENCODED_AUTH) && !changeUser) {
            answer = reader.bytes(reader.lengthEncoded());
        } else if (flags.has(SECURE_CONNECTION)) {
            answer = reader.bytes(reader.int1());
        } else {
            answer = ended(reader, "scramble").getBytes(ISO_8859_1);
        }
        answerEnd = reader.position();
        hasSchema = changeUser || flags.has(CONNECT_WITH_DB);
        boolean omitsSchema = hasSchema && reader.remaining() == 0;
        schema = hasSchema && !omitsSchema ? ended(reader, "schema") : "";
        int collation = changeUser ? 2 : 0;
        omitted = (omitsSchema ? 1 : 0) + Math.max(0, collation - reader.remaining());
        pluginStart = reader.skip(Math.min(collation, reader.remaining())).position();
        plugin = flags.has(PLUGIN_AUTH) ? reader.terminated() : "";
        pluginEnd = reader.position();
        if (plugin.isEmpty() && !changeUser && !AuthPlugin.NATIVE.takesAnswerOf(answer.length)) {
            throw new MalformedPacketException("the login's scramble has the wrong length");
        }
        if (flags.has(Capabilities.CONNECT_ATTRIBUTES) && reader.remaining() > 0) {
            long length = reader.lengthEncoded();
            if (length < 0 || length > Math.min(reader.remaining(), MAX_ATTRIBUTES)) {
                throw new MalformedPacketException("the connection attributes reach past their packet or past 64 KB");
            }
        }
    }

    private static String ended(PayloadReader reader, String field) {
        int start = reader.position();
        String text = reader.terminated();
        if (reader.position() - start == text.length()) {
            throw new MalformedPacketException("the login's " + field + " has no end");
        }
        return text;
    }

    /** Whether a handshake response asks for ucs2, utf16 or utf32, in which no server takes a login. */
    public boolean hasWideCharacterSet() {
        long collation = payload[COLLATION] & 0xFF;
        return WIDE_COLLATIONS.contains(collation)
                || (collation >= 101 && collation <= 124)
                || (collation >= 128 && collation <= 151)
                || (collation >= 159 && collation <= 183);
    }

    /** The flags of a handshake response or a TLS request. */
    public static Capabilities flags(byte[] handshake) {
        var reader = new PayloadReader(handshake);
        long flags = reader.fixed(4);
        if ((flags & PROTOCOL_41) == 0) {
            throw new MalformedPacketException("the handshake is not of MySQL's protocol 4.1");
        }
        long extended = reader.skip(EXTENDED_FLAGS - 4).fixed(4);
        return new Capabilities((flags & MYSQL) == 0 ? flags | extended << 32 : flags);
    }

    /** A client's handshake response, changed to carry these flags. */
    public static LoginRequest handshake(byte[] payload, Capabilities flags) {
        byte[] changed = payload.clone();
        Unpooled.wrappedBuffer(changed).setIntLE(0, (int) flags.bits()).setIntLE(EXTENDED_FLAGS, (int)
                (flags.bits() >> 32));
        return new LoginRequest(changed, flags, false);
    }

    public static LoginRequest changeUser(byte[] payload, Capabilities flags) {
        return new LoginRequest(payload, flags, true);
    }

    /** A handshake response with an empty password. */
    public static byte[] withoutPassword(String user, String plugin) {
        return new PayloadWriter()
                .fixed(MYSQL | PROTOCOL_41 | SECURE_CONNECTION | PLUGIN_AUTH, 4)
                .fixed(0, 4)
                .int1(UTF8MB4_GENERAL)
                .bytes(new byte[23])
                .terminated(user)
                .int1(0)
                .terminated(plugin)
                .toBytes();
    }

    public String user() {
        return user;
    }

    /** One character for each byte; empty if none was named. */
    public String schema() {
        return schema;
    }

    public String plugin() {
        return plugin;
    }

    /** The plugin's first answer. */
    public byte[] answer() {
        return answer.clone();
    }

    public int answerLength() {
        return answer.length;
    }

    public byte[] payload() {
        return payload;
    }

    public byte[] tlsRequest() {
        return Arrays.copyOf(payload, FIXED_LENGTH);
    }

    /** A request from a client that knows no plugins, in the form that one which does would give it. */
    public LoginRequest namingItsPlugin(Capabilities flags, boolean changeUser) {
        byte[] named = new PayloadWriter()
                .bytes(payload, 0, pluginStart)
                .fixed(0, omitted)
                .terminated("mysql_native_password")
                .bytes(payload, pluginEnd, payload.length)
                .toBytes();
        Capabilities withPlugins = flags.with(PLUGIN_AUTH, true);
        return changeUser ? changeUser(named, withPlugins) : handshake(named, withPlugins);
    }

    /** The request without its answer, naming a plugin that no account has, so that the server asks again. */
    public byte[] askingForSwitch() {
        return switching(new PayloadWriter()
                .bytes(payload, 0, answerStart)
                .int1(0)
                .bytes(payload, answerEnd, pluginStart)
                .fixed(0, omitted));
    }

    /** The same for a handshake response, as another user and with no schema. */
    public byte[] askingForSwitchAs(String otherUser) {
        var start = new PayloadWriter().bytes(payload, 0, FIXED_LENGTH).bytes(otherUser.getBytes(UTF_8));
        return switching(start.int1(0).int1(0).bytes(new byte[hasSchema ? 1 : 0]));
    }

    private byte[] switching(PayloadWriter start) {
        return start.terminated("bdr_proxy_switch")
                .bytes(payload, pluginEnd, payload.length)
                .toBytes();
    }
}
