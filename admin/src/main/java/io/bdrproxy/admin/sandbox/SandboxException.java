package io.bdrproxy.admin.sandbox;

/** A server or a program could not be had. The message says why, and what to do. */
public final class SandboxException extends RuntimeException {
    private static final long serialVersionUID = 1;

    SandboxException(String message) {
        super(message);
    }

    SandboxException(String message, Throwable cause) {
        super(message + ": " + cause.getMessage(), cause);
    }
}
