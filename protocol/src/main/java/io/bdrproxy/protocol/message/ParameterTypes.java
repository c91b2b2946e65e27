package io.bdrproxy.protocol.message;

import io.bdrproxy.protocol.frame.PayloadReader;
import io.bdrproxy.protocol.frame.PayloadWriter;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * The types in a COM_STMT_EXECUTE. Clients send them once and then rely on the server to remember, so an execution that
 * never reached the server must hand them on to the next.
 */
public final class ParameterTypes {
    private static final int FLAGS = 5;
    private static final int COUNT_AVAILABLE = 8;

    private ParameterTypes() {}

    /** The types that an execution binds, or null if it relies on earlier ones. */
    public static byte @Nullable [] boundBy(byte[] execute, int parameters, Capabilities capabilities) {
        var reader = new PayloadReader(execute);
        long count = seekBoundFlag(reader, parameters, capabilities);
        if (count == 0 || reader.int1() == 0) {
            return null;
        }
        int start = reader.position();
        for (long i = 0; i < count; i++) {
            reader.skip(2);
            if (capabilities.has(Capabilities.QUERY_ATTRIBUTES)) {
                reader.skip(reader.lengthEncoded());
            }
        }
        return Arrays.copyOfRange(execute, start, reader.position());
    }

    /** The execution with these types, unless it binds its own. */
    public static byte[] binding(byte[] types, byte[] execute, int parameters, Capabilities capabilities) {
        var reader = new PayloadReader(execute);
        if (seekBoundFlag(reader, parameters, capabilities) == 0 || reader.int1() != 0) {
            return execute;
        }
        return new PayloadWriter()
                .bytes(execute, 0, reader.position() - 1)
                .int1(1)
                .bytes(types)
                .bytes(reader.rest())
                .toBytes();
    }

    private static long seekBoundFlag(PayloadReader reader, int parameters, Capabilities capabilities) {
        int flags = reader.skip(FLAGS).int1();
        reader.skip(4);
        boolean counted =
                capabilities.has(Capabilities.QUERY_ATTRIBUTES) && (parameters > 0 || (flags & COUNT_AVAILABLE) != 0);
        long count = counted ? reader.lengthEncoded() : parameters;
        reader.skip((count + 7) / 8);
        return count;
    }
}
