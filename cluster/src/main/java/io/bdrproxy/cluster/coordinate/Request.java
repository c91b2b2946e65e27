package io.bdrproxy.cluster.coordinate;

import io.bdrproxy.cluster.site.DdlRequest;
import io.bdrproxy.policy.ddl.Footprint;
import java.time.Duration;

/**
 * A statement to coordinate.
 *
 * @param account see {@link Coordination}, as for the system zone
 * @param patience how long the other sites have to stop their writers
 */
public record Request(
        DdlRequest ddl, Footprint footprint, String sqlMode, String account, String systemZone, Duration patience) {}
