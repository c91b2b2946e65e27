package io.bdrproxy.cluster.coordinate;

/** The session whose statement is coordinated. */
public interface Client {
    /**
     * Waits in the server for a named lock, where KILL QUERY reaches the session, and frees it again.
     *
     * @return false if the wait was cut short
     */
    boolean await(String lock);

    /** Sends the statement, and returns its outcome in the words of a stamp. */
    String run();
}
