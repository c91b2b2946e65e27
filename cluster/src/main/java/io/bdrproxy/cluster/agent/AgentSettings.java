package io.bdrproxy.cluster.agent;

/**
 * The server that this process looks after.
 *
 * @param server its name in the cluster document
 * @param automatic whether it stands for election by weight, and not only when the document's flag names it
 */
public record AgentSettings(String server, boolean automatic) {}
