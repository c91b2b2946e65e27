package io.bdrproxy.cluster.site;

/** Names one stamp. The id alone would not: if a switchover leaves the row behind, the new server gives it out again. */
public record Stamp(long id, String server, long threadId) {}
