package io.bdrproxy.cluster.site;

import java.time.Instant;

/**
 * One entry of the site's DDL history.
 *
 * @param outcome {@code running}, {@code ok}, {@code error <code>}, or {@code unknown} if no reply was seen
 */
public record StampRecord(
        long id,
        String origin,
        String role,
        String statement,
        String schema,
        String user,
        Instant time,
        String outcome) {}
