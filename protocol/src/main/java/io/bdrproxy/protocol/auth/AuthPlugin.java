package io.bdrproxy.protocol.auth;

/** The login methods that need more from the proxy than relaying. */
public enum AuthPlugin {
    NATIVE,
    CACHING_SHA2,
    SHA256,
    /** The password travels as it is. */
    CLEAR_TEXT,
    ED25519,
    OTHER;

    private static final int SCRAMBLE_LENGTH = 20;
    private static final int SIGNATURE_LENGTH = 64;

    public static AuthPlugin named(String name) {
        return switch (name) {
            case "mysql_native_password" -> NATIVE;
            case "caching_sha2_password" -> CACHING_SHA2;
            case "sha256_password" -> SHA256;
            case "mysql_clear_password" -> CLEAR_TEXT;
            case "client_ed25519" -> ED25519;
            default -> OTHER;
        };
    }

    /** The packet by which a client of a SHA-2 plugin asks for the server's RSA key. */
    public byte[] keyRequest() {
        return new byte[] {(byte) (this == SHA256 ? 1 : 2)};
    }

    /** An answer that is well formed and proves nothing. */
    public byte[] wrongAnswer() {
        return new byte
                [switch (this) {
                    case ED25519 -> SIGNATURE_LENGTH;
                    case CACHING_SHA2, SHA256 -> 1;
                    case NATIVE, CLEAR_TEXT, OTHER -> 0;
                }];
    }

    /** A server counts an answer of another length as a broken handshake, not as a wrong password. */
    public boolean takesAnswerOf(int length) {
        return switch (this) {
            case NATIVE -> length == 0 || length == SCRAMBLE_LENGTH;
            case ED25519 -> length == SIGNATURE_LENGTH;
            case CACHING_SHA2, SHA256 -> length > 0;
            case CLEAR_TEXT, OTHER -> true;
        };
    }
}
