package io.bdrproxy.replicator.binlog;

import com.github.shyiko.mysql.binlog.event.GtidEventData;
import com.github.shyiko.mysql.binlog.event.GtidTaggedEventData;
import com.github.shyiko.mysql.binlog.event.MySqlGtid;
import com.github.shyiko.mysql.binlog.event.deserialization.GtidEventDataDeserializer;
import com.github.shyiko.mysql.binlog.event.deserialization.GtidTaggedEventDataDeserializer;
import com.github.shyiko.mysql.binlog.io.ByteArrayInputStream;
import io.bdrproxy.cluster.gtid.Gtid;
import io.bdrproxy.replicator.Stop;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * The event that opens a group.
 *
 * @param begins whether it stands for BEGIN too, as MariaDB's may
 * @param tentative whether the group only starts or rolls back a two-phase ALTER
 */
record Head(Gtid gtid, long serverId, long committedMicros, boolean begins, boolean tentative) {
    private static final int STANDALONE = 1;
    private static final int HAS_COMMIT_ID = 2;
    private static final int HAS_XID = 64 | 128;
    private static final int STARTS_OR_ROLLS_BACK_ALTER = 2 | 8;

    /** A MariaDB replica logs another time here than its source did. Only the rows keep theirs. */
    boolean keepsCommitTime() {
        return gtid instanceof Gtid.MySql;
    }

    /** Null if the event is of another type. */
    static @Nullable Head read(EventInput event) throws IOException, Stop {
        return switch (event.type()) {
            case GTID -> {
                GtidEventData data =
                        new GtidEventDataDeserializer().deserialize(new ByteArrayInputStream(event.rest()));
                yield mySql(event, data.getMySqlGtid(), data.getOriginalCommitTimestamp());
            }
            case GTID_TAGGED -> {
                GtidTaggedEventData data =
                        new GtidTaggedEventDataDeserializer().deserialize(new ByteArrayInputStream(event.rest()));
                yield mySql(event, data.getMySqlGtid(), data.getOriginalCommitTimestamp());
            }
            case MARIADB_GTID -> mariaDb(event);
            case ANONYMOUS_GTID -> throw Refusals.anonymous();
            default -> null;
        };
    }

    private static Head mySql(EventInput event, MySqlGtid gtid, long originalMicros) {
        if (gtid.getTransactionId() < 1 || gtid.getTransactionId() == Long.MAX_VALUE) {
            throw new IllegalArgumentException("no transaction has the number " + gtid.getTransactionId());
        }
        String tag = Objects.requireNonNullElse(gtid.getTag(), "");
        Gtid own = tag.isEmpty()
                ? new Gtid.MySql(gtid.getServerId().toString(), gtid.getTransactionId())
                : Gtid.parse(gtid.getServerId() + ":" + tag + ":" + gtid.getTransactionId());
        // What was first committed on MySQL 5.7 has no such time.
        long micros = originalMicros != 0 ? originalMicros : TimeUnit.SECONDS.toMicros(event.seconds());
        return new Head(own, event.serverId(), micros, false, false);
    }

    private static Head mariaDb(EventInput event) throws IOException {
        ByteBuffer body = Bytes.wrap(event.rest());
        long sequence = body.getLong();
        var gtid = new Gtid.MariaDb(Bytes.unsigned(body, 4), event.serverId(), sequence);
        int flags = body.get();
        Bytes.skip(body, (flags & HAS_COMMIT_ID) == 0 ? 0 : Long.BYTES);
        boolean tentative =
                (flags & HAS_XID) == 0 && body.hasRemaining() && (body.get() & STARTS_OR_ROLLS_BACK_ALTER) != 0;
        return new Head(
                gtid,
                event.serverId(),
                TimeUnit.SECONDS.toMicros(event.seconds()),
                (flags & STANDALONE) == 0,
                tentative);
    }
}
