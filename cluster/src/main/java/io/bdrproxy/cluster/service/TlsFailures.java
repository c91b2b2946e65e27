package io.bdrproxy.cluster.service;

import java.io.EOFException;
import java.net.SocketException;
import java.net.SocketTimeoutException;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;

/**
 * A server counts each login that we break off over its certificate toward blocking our address. So after one, the next
 * is tried only when the CA file or the certificate has changed, or after a pause that doubles.
 */
final class TlsFailures {
    private static final Duration FIRST_PAUSE = Duration.ofMinutes(1);
    private static final Pattern ABOUT_TLS = Pattern.compile("(?i)ssl|certificate|PKIX");

    /** A login that may fail. */
    @FunctionalInterface
    interface Attempt<T> {
        T run() throws SQLException;
    }

    private record Failure(SQLException cause, Object circumstances, long time, Duration pause) {}

    private final Map<Object, Failure> byServer = new ConcurrentHashMap<>();

    /** The circumstances are the CA and the certificate, learnt by means that the server does not count */
    <T> T attempt(Object server, Attempt<Object> circumstances, Attempt<T> login) throws SQLException {
        Failure last = byServer.get(server);
        Duration pause = FIRST_PAUSE;
        if (last != null && last.circumstances().equals(circumstances.run())) {
            if (System.nanoTime() - last.time() < last.pause().toNanos()) {
                throw new SQLException(last.cause().getMessage(), last.cause().getSQLState(), last.cause());
            }
            pause = last.pause().multipliedBy(2);
        }
        try {
            T result = login.run();
            byServer.remove(server);
            return result;
        } catch (SQLException failure) {
            if (isVerdictOnTls(failure)) {
                byServer.put(server, new Failure(failure, circumstances.run(), System.nanoTime(), pause));
            } else if (failure.getErrorCode() > 0) {
                byServer.remove(server);
            }
            throw failure;
        }
    }

    /** Neither the server's own error, nor a connection that broke. */
    private static boolean isVerdictOnTls(SQLException failure) {
        boolean aboutTls = false;
        for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
            if (cause instanceof SocketException
                    || cause instanceof SocketTimeoutException
                    || cause instanceof EOFException) {
                return false;
            }
            aboutTls |= ABOUT_TLS.matcher(String.valueOf(cause.getMessage())).find();
        }
        return aboutTls && failure.getErrorCode() <= 0;
    }
}
