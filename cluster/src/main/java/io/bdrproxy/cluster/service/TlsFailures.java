package io.bdrproxy.cluster.service;

import java.io.EOFException;
import java.net.SocketException;
import java.net.SocketTimeoutException;
import java.sql.SQLException;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;

/** Holds logins back after a verdict on TLS, until the CA file or the certificate changes or the pause is over. */
final class TlsFailures {

    private static final Pattern ABOUT_TLS = Pattern.compile("(?i)ssl|certificate|PKIX");

    /** A login that may fail. */
    @FunctionalInterface
    interface Attempt<T> {
        T run() throws SQLException;
    }

    private record Failure(SQLException cause, Object circumstances, Backoff backoff) {}

    private final Map<Object, Failure> byServer = new ConcurrentHashMap<>();

    /** The circumstances are the CA and the certificate, learnt by means that the server does not count. */
    <T> T attempt(Object server, Attempt<Object> circumstances, Attempt<T> login) throws SQLException {
        Failure last = byServer.get(server);
        Backoff backoff = new Backoff();
        if (last != null && last.circumstances().equals(circumstances.run())) {
            backoff = last.backoff();
            if (backoff.holds()) {
                throw new SQLException(last.cause().getMessage(), last.cause().getSQLState(), last.cause());
            }
        }
        try {
            T result = login.run();
            byServer.remove(server);
            return result;
        } catch (SQLException failure) {
            if (isVerdictOnTls(failure)) {
                backoff.failed();
                byServer.put(server, new Failure(failure, circumstances.run(), backoff));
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
