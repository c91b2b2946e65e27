package io.bdrproxy.admin.sandbox;

import java.util.OptionalLong;

/** A server's process, here or in a container. Its data and port last until its plan's scratch is closed. */
sealed interface ServerProcess permits LocalServer, ContainerServer {
    /** Returns at once; the server takes logins some time later. */
    void start();

    boolean isRunning();

    void stop();

    void kill();

    String log();

    OptionalLong pid();
}
