package io.bdrproxy.replicator.binlog;

import static java.util.Objects.requireNonNull;

import io.bdrproxy.cluster.gtid.GtidPosition;
import io.bdrproxy.cluster.service.Queries;
import io.bdrproxy.policy.ddl.ObjectName;
import io.bdrproxy.policy.lex.ServerVersion;
import io.bdrproxy.replicator.RawCommand;
import io.bdrproxy.replicator.Stop;
import java.io.IOException;
import java.io.InputStream;
import java.lang.reflect.Field;
import java.net.SocketTimeoutException;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import org.mariadb.jdbc.client.Client;
import org.mariadb.jdbc.client.Context;
import org.mariadb.jdbc.client.socket.Reader;
import org.mariadb.jdbc.export.ExceptionFactory;

/** A service connection that has been turned into a stream of events, so that it logs in as every other does. */
final class Dump implements Events {
    /** Many heartbeats. */
    private static final Duration SILENCE = Duration.ofSeconds(4);

    private final Connection connection;
    private final GtidPosition after;
    private final String account;
    private final InputStream socket;
    private final Packets packets;
    private final EventInput event;

    /** Takes the connection over, unless it throws. */
    Dump(Connection connection, ServerVersion server, GtidPosition after) throws SQLException, Stop {
        this.connection = connection;
        this.after = after;
        String user = Queries.list(connection, "SELECT CURRENT_USER()", row -> row.getString(1))
                .getFirst();
        int at = user.lastIndexOf('@');
        account = ObjectName.quote(user.substring(0, at)) + "@" + ObjectName.quote(user.substring(at + 1));
        try {
            var command = new Command(DumpRequest.prepare(connection, server, after));
            Client client = connection.unwrap(org.mariadb.jdbc.Connection.class).getClient();
            client.execute(command, false);
            client.setSocketTimeout((int) SILENCE.toMillis());
            socket = streamOf(requireNonNull(command.reader));
        } catch (IOException failure) {
            throw broken(failure);
        }
        packets = new Packets(socket);
        event = new EventInput(packets, true);
    }

    /** The driver gives only whole packets, and a compressed transaction is one packet however large it is. */
    private static InputStream streamOf(Reader reader) {
        try {
            Field stream = Reader.class.getDeclaredField("inputStream");
            stream.setAccessible(true);
            return (InputStream) stream.get(reader);
        } catch (ReflectiveOperationException failure) {
            throw new LinkageError("this version of the driver keeps its stream elsewhere", failure);
        }
    }

    @Override
    public EventInput next() throws IOException, SQLException, Stop {
        event.finish();
        try {
            packets.next();
        } catch (SQLException failure) {
            Refusals.explain(failure, after, account);
            throw failure;
        }
        if (!event.next()) {
            throw new IOException("a packet holds no event");
        }
        return event;
    }

    static SQLException broken(IOException failure) {
        String reason = failure instanceof SocketTimeoutException
                ? "the server has been silent for " + SILENCE.toSeconds() + " s"
                : failure.getMessage();
        return new SQLException("cannot read the binlog: " + reason, "08S01", failure);
    }

    /** From any thread. The server's thread ends when its next heartbeat cannot be sent. */
    @Override
    public synchronized void close() {
        try (connection) {
            // Before it closes, the JDK's TLS waits this long for one more byte, which would be the next heartbeat.
            connection.setNetworkTimeout(Runnable::run, 1);
            // First, since the driver's own close would wait for a read that is under way.
            socket.close();
        } catch (IOException | SQLException alreadyBroken) {
            // The socket is closed either way.
        }
    }

    /** Sends the command, and leaves its reply unread. */
    private static final class Command extends RawCommand {
        private @Nullable Reader reader;

        Command(byte[] bytes) {
            super(bytes[0], Arrays.copyOfRange(bytes, 1, bytes.length));
        }

        @Override
        protected void readReply(Reader replies, Context context, ExceptionFactory exceptions) {
            reader = replies;
        }
    }
}
