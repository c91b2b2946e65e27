package io.bdrproxy.replicator;

import java.io.IOException;
import java.util.function.Consumer;
import org.mariadb.jdbc.client.Completion;
import org.mariadb.jdbc.client.Context;
import org.mariadb.jdbc.client.socket.Reader;
import org.mariadb.jdbc.client.socket.Writer;
import org.mariadb.jdbc.client.util.ClosableLock;
import org.mariadb.jdbc.export.ExceptionFactory;
import org.mariadb.jdbc.message.ClientMessage;

/** A command that the driver sends as it is, and whose reply it leaves to us. */
public abstract class RawCommand implements ClientMessage, Completion {
    private final int code;
    private final byte[] argument;

    protected RawCommand(int code, byte[] argument) {
        this.code = code;
        this.argument = argument;
    }

    /** Without its code. */
    public final int length() {
        return argument.length;
    }

    protected abstract void readReply(Reader reader, Context context, ExceptionFactory exceptions) throws IOException;

    @Override
    public final int encode(Writer writer, Context context) throws IOException {
        writer.initPacket();
        writer.writeByte(code);
        writer.writeBytes(argument);
        writer.flush();
        return 1;
    }

    @Override
    public final Completion readPacket(
            org.mariadb.jdbc.Statement statement,
            int fetchSize,
            long maxRows,
            int concurrency,
            int resultType,
            boolean closeOnCompletion,
            Reader reader,
            Writer writer,
            Context context,
            ExceptionFactory exceptions,
            ClosableLock lock,
            boolean trace,
            ClientMessage message,
            Consumer<String> redirect)
            throws IOException {
        readReply(reader, context, exceptions);
        return this;
    }
}
