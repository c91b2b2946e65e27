package io.bdrproxy.cluster.service;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.sql.SQLException;
import org.mariadb.jdbc.Configuration;
import org.mariadb.jdbc.HostAddress;
import org.mariadb.jdbc.client.Context;
import org.mariadb.jdbc.client.ReadableByteBuf;
import org.mariadb.jdbc.client.socket.Reader;
import org.mariadb.jdbc.client.socket.Writer;
import org.mariadb.jdbc.plugin.AuthenticationPlugin;
import org.mariadb.jdbc.plugin.AuthenticationPluginFactory;
import org.mariadb.jdbc.plugin.authentication.standard.CachingSha2PasswordPlugin;
import org.mariadb.jdbc.util.constants.Capabilities;

/**
 * MySQL's {@code sha256_password}, which the driver lacks. Few accounts use it, but MySQL picks a method at random for
 * an account that does not exist, and without this one the driver would hang up before it heard "access denied".
 * Public for the driver's service loader.
 */
public final class Sha256Login implements AuthenticationPluginFactory {
    static final String TYPE = "sha256_password";

    @Override
    public String type() {
        return TYPE;
    }

    @Override
    public AuthenticationPlugin initialize(String password, byte[] seed, Configuration unused, HostAddress host) {
        return new Exchange(password == null ? "" : password, seed);
    }

    private static final class Exchange implements AuthenticationPlugin {
        private static final byte ASK_FOR_KEY = 1;
        private static final byte MORE_DATA = 1;

        private final String password;
        private final byte[] seed;

        Exchange(String password, byte[] seed) {
            this.password = password;
            this.seed = seed;
        }

        @Override
        public ReadableByteBuf process(Writer out, Reader in, Context context, boolean certificateUnproven)
                throws IOException, SQLException {
            if (certificateUnproven) {
                throw new SQLException("the password is not sent to a server whose certificate is unproven", "28000");
            }
            if (password.isEmpty() || context.hasClientCapability(Capabilities.SSL)) {
                return exchange(out, in, (password + "\0").getBytes(UTF_8));
            }
            ReadableByteBuf reply = exchange(out, in, new byte[] {ASK_FOR_KEY});
            if (reply.getByte() != MORE_DATA) {
                return reply;
            }
            reply.skip();
            byte[] key = new byte[reply.readableBytes()];
            reply.readBytes(key);
            return exchange(
                    out,
                    in,
                    CachingSha2PasswordPlugin.encrypt(
                            CachingSha2PasswordPlugin.generatePublicKey(key), password, seed));
        }

        private static ReadableByteBuf exchange(Writer out, Reader in, byte[] packet) throws IOException {
            out.writeBytes(packet);
            out.flush();
            return in.readReusablePacket();
        }
    }
}
