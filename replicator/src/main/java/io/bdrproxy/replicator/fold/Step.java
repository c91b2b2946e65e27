package io.bdrproxy.replicator.fold;

import io.bdrproxy.cluster.gtid.Gtid;
import io.bdrproxy.replicator.binlog.Body;
import java.util.Optional;

/**
 * One transaction of a site's log. Closing it frees its scratch file.
 *
 * @param resume where a reader must start again to give all later steps: {@code after}, unless an XA transaction has
 *     been prepared and has not ended
 */
public record Step(
        Gtid gtid, long committedMicros, Content content, SiteState before, SiteState after, SiteState resume)
        implements AutoCloseable {

    @Override
    public void close() {
        switch (content) {
            case Content.Writes writes -> writes.body().close();
            case Content.Relayed relayed -> relayed.body().close();
            case Content.Definition definition ->
                Optional.ofNullable(definition.rows()).ifPresent(Body::close);
            default -> {}
        }
    }
}
