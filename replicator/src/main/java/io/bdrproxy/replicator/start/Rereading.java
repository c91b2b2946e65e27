package io.bdrproxy.replicator.start;

import io.bdrproxy.cluster.gtid.GtidPosition;
import io.bdrproxy.replicator.Stop;
import io.bdrproxy.replicator.apply.Target;
import io.bdrproxy.replicator.binlog.Binlog;
import io.bdrproxy.replicator.binlog.Group;
import io.bdrproxy.replicator.binlog.Keep;
import io.bdrproxy.replicator.binlog.Offset;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** Reads a stretch of the source's log before a link runs. That can take long, and the target's session must last. */
final class Rereading implements AutoCloseable {
    private static final long BETWEEN_PINGS = Duration.ofSeconds(5).toNanos();

    private final Target target;
    private final Binlog binlog;
    private long pingedAt = System.nanoTime();

    Rereading(Target target, Source source, GtidPosition after, Path scratch, Keep keep) throws SQLException, Stop {
        this.target = target;
        this.binlog = SourceFailure.during(() -> Binlog.open(source.login(), after, scratch, keep));
    }

    /** The next transaction, which the caller now owns; null if none has come yet. */
    @Nullable
    Group next() throws SQLException, Stop {
        if (System.nanoTime() - pingedAt > BETWEEN_PINGS) {
            target.pipe().ask("SELECT 1");
            pingedAt = System.nanoTime();
        }
        return SourceFailure.during(binlog::next) instanceof Group group ? group : null;
    }

    boolean hasReached(Offset offset) {
        return binlog.offset().compareTo(offset) >= 0;
    }

    @Override
    public void close() {
        binlog.close();
    }
}
