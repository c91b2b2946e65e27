package io.bdrproxy.cluster.site;

/** The site's answer to a {@link DdlRequest}. */
public sealed interface Admission {
    /** Run it, then close this stamp. */
    record Stamped(Stamp stamp) implements Admission {}

    /** Run it. No role is set, and the server or the session is not to be written to. */
    record Unstamped() implements Admission {}

    record Refused(String message) implements Admission {}

    /** The role allows it, but the server is read-only and gave this error for the stamp. */
    record ReadOnly(int code, String message) implements Admission {}
}
