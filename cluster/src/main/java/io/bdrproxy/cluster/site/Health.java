package io.bdrproxy.cluster.site;

/**
 * What the last look at the database found.
 *
 * @param detail a sentence for the operator: why it is not ready, or what is limited although it is
 */
public record Health(boolean ready, String detail) {}
