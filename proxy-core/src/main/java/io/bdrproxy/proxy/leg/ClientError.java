package io.bdrproxy.proxy.leg;

import io.bdrproxy.protocol.message.ErrorPacket;

/** Every error that the proxy itself gives a client. Codes are the servers' own wherever one fits. */
public enum ClientError {
    TOO_MANY_CONNECTIONS(1040, "08004"),
    DATABASE_DENIED(1044, "42000"),
    ACCESS_DENIED(1045, "28000"),
    ADMIN_SYNTAX(1064, "42000"),
    FAILED(1105, "HY000"),
    TABLE_DENIED(1142, "42000"),
    PACKET_TOO_LARGE(1153, "08S01"),
    BACKEND_UNAVAILABLE(1158, "08S01"),
    LOGIN_TIMEOUT(1159, "08S01"),
    LOCK_WAIT_TIMEOUT(1205, "HY000"),
    TRANSACTION_LOST(1213, "40001"),
    NEEDS_PRIVILEGE(1227, "42000"),
    UNKNOWN_STATEMENT(1243, "HY000"),
    NEEDS_PLUGIN(1251, "08004"),
    INTERRUPTED(1317, "70100"),
    MALFORMED_PACKET(1835, "08S01"),
    NEEDS_TLS(3159, "HY000"),
    DDL_REFUSED(8263, "HY000");

    /** The C client library keeps no more of a message than this. */
    private static final int MESSAGE_CHARACTERS = 511;

    private final int code;
    private final String sqlState;

    ClientError(int code, String sqlState) {
        this.code = code;
        this.sqlState = sqlState;
    }

    public static ErrorPacket interrupted() {
        return INTERRUPTED.saying("Query execution was interrupted");
    }

    public ErrorPacket saying(String message) {
        return new ErrorPacket(code, sqlState, message.substring(0, Math.min(message.length(), MESSAGE_CHARACTERS)));
    }
}
