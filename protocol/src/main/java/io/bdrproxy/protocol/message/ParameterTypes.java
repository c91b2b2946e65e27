package io.bdrproxy.protocol.message;

import io.bdrproxy.protocol.frame.LengthEncoded;
import io.bdrproxy.protocol.frame.MalformedPacketException;
import io.bdrproxy.protocol.frame.PayloadReader;
import io.bdrproxy.protocol.frame.PayloadWriter;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * The parameter types that a client last bound to a statement. Clients send them once and then rely on the server to
 * remember, so they must be added to an execution whenever the server has not seen them.
 */
public final class ParameterTypes {
    private static final int FLAGS = 5;
    private static final int FIXED_FIELDS = 10;
    private static final int COUNT_AVAILABLE = 8;
    private static final byte[] NONE = {};

    private final int parameters;
    private final boolean named;
    private byte[] types = NONE;

    public ParameterTypes(int parameters, Capabilities capabilities) {
        this.parameters = parameters;
        this.named = capabilities.has(Capabilities.QUERY_ATTRIBUTES);
    }

    /** Whether the COM_STMT_EXECUTE at {@code payload} counts on types that were sent earlier. */
    public boolean areReliedOn(ByteBuf bytes, int payload, int end) {
        int flag = boundFlag(bytes, payload, end);
        return flag >= 0 && bytes.getByte(flag) == 0;
    }

    /** Keeps the types that an execution binds, if it binds any. It allocates only when their size changes. */
    public void note(ByteBuf bytes, int payload, int end) {
        int flag = boundFlag(bytes, payload, end);
        if (flag < 0 || bytes.getByte(flag) == 0) {
            return;
        }
        long stop = flag + 1L;
        for (long left = count(bytes, payload); left > 0 && stop <= end; left--) {
            stop += 2;
            if (named) {
                int name = (int) stop;
                boolean whole = name < end && name + LengthEncoded.width(bytes, name) <= end;
                stop = whole
                        ? name + LengthEncoded.width(bytes, name) + (LengthEncoded.value(bytes, name) & 0xFFFFFFFFL)
                        : end + 1L;
            }
        }
        int length = stop <= end ? (int) stop - flag - 1 : 0;
        types = types.length == length ? types : new byte[length];
        bytes.getBytes(flag + 1, types);
    }

    public boolean areKnown() {
        return types.length > 0;
    }

    /** The execution with these types, unless it binds its own. */
    public byte[] addTo(byte[] execute) {
        ByteBuf bytes = Unpooled.wrappedBuffer(execute);
        if (!areKnown() || !areReliedOn(bytes, 0, execute.length)) {
            return execute;
        }
        int flag = boundFlag(bytes, 0, execute.length);
        return new PayloadWriter()
                .bytes(execute, 0, flag)
                .int1(1)
                .bytes(types)
                .bytes(execute, flag + 1, execute.length)
                .toBytes();
    }

    /** The strings that an execution binds, once its types have been noted; empty if it cannot be read. */
    public Optional<List<byte[]>> strings(byte[] execute) {
        ByteBuf bytes = Unpooled.wrappedBuffer(execute);
        int flag = boundFlag(bytes, 0, execute.length);
        if (flag < 0) {
            return parameters == 0 ? Optional.of(List.of()) : Optional.empty();
        }
        long count = count(bytes, 0);
        int nulls = flag - (int) ((count + 7) / 8);
        List<byte[]> strings = new ArrayList<>();
        try {
            var declared = new PayloadReader(types);
            var values = new PayloadReader(execute).skip(flag + 1L + (execute[flag] == 0 ? 0 : types.length));
            for (int i = 0; i < count; i++) {
                int type = declared.int2() & 0xFF;
                declared.skip(named ? declared.lengthEncoded() : 0);
                if ((execute[nulls + i / 8] >> i % 8 & 1) != 0) {
                    continue;
                }
                int width = QueryAttributes.width(type);
                if (width == QueryAttributes.LENGTH_ENCODED) {
                    strings.add(values.bytes(values.lengthEncoded()));
                } else {
                    values.skip(width);
                }
            }
            return values.remaining() == 0 ? Optional.of(strings) : Optional.empty();
        } catch (MalformedPacketException e) {
            return Optional.empty();
        }
    }

    /** Where the byte is that says whether types follow, or -1 if there is none. */
    private int boundFlag(ByteBuf bytes, int payload, int end) {
        int index = payload + FIXED_FIELDS;
        if (bytes.getByte(payload) != Command.STMT_EXECUTE || index >= end) {
            return -1;
        }
        index += isCounted(bytes, payload) ? LengthEncoded.width(bytes, index) : 0;
        long count = index < end ? count(bytes, payload) : 0;
        long flag = index + (count + 7) / 8;
        return count > 0 && flag > 0 && flag < end ? (int) flag : -1;
    }

    private long count(ByteBuf bytes, int payload) {
        return isCounted(bytes, payload) ? LengthEncoded.value(bytes, payload + FIXED_FIELDS) : parameters;
    }

    private boolean isCounted(ByteBuf bytes, int payload) {
        return named && (parameters > 0 || (bytes.getByte(payload + FLAGS) & COUNT_AVAILABLE) != 0);
    }
}
