package io.bdrproxy.it.campaign;

/** A program that faults can befall. */
sealed interface Node permits ServerNode, ProcessNode, ConsulNode {
    String name();

    long pid();

    /** By SIGKILL. */
    void kill();

    /** In good order. */
    void stop();

    /** Starts it again, as its supervisor would. */
    void start();
}
