package io.bdrproxy.cluster.site;

/** The site's state could not be read or changed. The message is for the operator, and says what to do. */
public final class SiteException extends Exception {
    private static final long serialVersionUID = 1L;

    public SiteException(String message) {
        super(message);
    }

    SiteException(String message, Throwable cause) {
        super(message, cause);
    }
}
