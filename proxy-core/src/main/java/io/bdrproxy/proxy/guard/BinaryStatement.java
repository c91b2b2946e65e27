package io.bdrproxy.proxy.guard;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.bdrproxy.policy.lex.Dialect;
import io.bdrproxy.policy.lex.Sql;
import io.bdrproxy.policy.route.Prepared;
import io.bdrproxy.protocol.message.Capabilities;
import io.bdrproxy.protocol.message.ParameterTypes;
import io.netty.buffer.Unpooled;
import java.io.ByteArrayOutputStream;
import java.util.List;
import java.util.Optional;

/** A guarded statement that was prepared with COM_STMT_PREPARE. */
final class BinaryStatement {
    final Prepared.Known prepared;
    final int parameters;
    private final ParameterTypes types;
    private boolean lastRefused;

    /** Kept until we have reset the statement: an execution that fails early may leave the data on the server. */
    boolean hasLongData;

    BinaryStatement(Prepared.Known prepared, int parameters, Capabilities capabilities) {
        this.prepared = prepared;
        this.parameters = parameters;
        this.types = new ParameterTypes(parameters, capabilities);
    }

    /** The execution as the server must get it: with the types of an earlier one that was refused. */
    byte[] complete(byte[] execute) {
        byte[] complete = lastRefused ? types.addTo(execute) : execute;
        lastRefused = false;
        types.note(Unpooled.wrappedBuffer(complete), 0, complete.length);
        return complete;
    }

    /** The strings that a completed execution binds, as a list of literals; empty if some cannot be seen. */
    Optional<Sql> values(byte[] execute) {
        return hasLongData ? Optional.empty() : types.strings(execute).map(this::literals);
    }

    private Sql literals(List<byte[]> strings) {
        var text = new ByteArrayOutputStream();
        for (byte[] string : strings) {
            text.write('\'');
            text.writeBytes(new String(string, ISO_8859_1).replace("'", "''").getBytes(ISO_8859_1));
            text.write('\'');
            text.write(',');
        }
        Dialect then = prepared.text().dialect();
        var plain = new Dialect.Fixed(then.server(), "NO_BACKSLASH_ESCAPES", then.characterSet());
        return new Sql(text.toByteArray(), 0, text.size(), plain);
    }

    void refused() {
        hasLongData = false;
        lastRefused = true;
    }
}
