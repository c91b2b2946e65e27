package io.bdrproxy.replicator.link;

import io.bdrproxy.replicator.Stop;
import io.bdrproxy.replicator.checkpoint.Bookmark;
import io.bdrproxy.replicator.conflict.LocalReader;
import io.bdrproxy.replicator.fold.Progress;
import io.bdrproxy.replicator.fold.Step;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Objects;

/** Decides when the position is committed past transactions that change nothing here. The source takes that as its answer. */
final class Pacer {
    /** News that changed nothing here is acknowledged late, so that two links never chatter. */
    private static final Duration ANSWER_AFTER = Duration.ofMillis(500);

    private static final Duration SHOW_LAG_EVERY = Duration.ofSeconds(1);

    private final Bookmark bookmark;
    private final Watch watch;
    private final Feed feed;
    private final LocalReader reader;
    private final Outbox outbox;
    private final Timer answering = new Timer(ANSWER_AFTER);
    private final Timer showing = new Timer(SHOW_LAG_EVERY);
    private boolean owesAnswer;

    Pacer(Bookmark bookmark, Watch watch, Feed feed, LocalReader reader, Outbox outbox) {
        this.bookmark = bookmark;
        this.watch = watch;
        this.feed = feed;
        this.reader = reader;
        this.outbox = outbox;
    }

    void pass(Step step) throws SQLException, Stop {
        bookmark.pass(bookmark.passed().after(step));
        if (isAwaited(step)) {
            bookmark.save();
        } else if (!owesAnswer && (watch.isUnanswered() || isNews(step))) {
            owe();
        }
    }

    /** Whether a change of role or a coordinated statement may be waiting for the checkpoint. */
    private static boolean isAwaited(Step step) {
        return !step.after().role().equals(step.before().role())
                || step.after().coordinatedStamp() != step.before().coordinatedStamp()
                || !Objects.equals(step.after().hold(), step.before().hold());
    }

    /** A checkpoint that carried nothing is no news, and that is what lets the logs go quiet. */
    private static boolean isNews(Step step) {
        return step.after().clock() != step.before().clock()
                || step.after().peers().entrySet().stream().anyMatch(peer -> {
                    Progress before = step.before().peers().get(peer.getKey());
                    return before == null || before.applied() != peer.getValue().applied();
                });
    }

    /** After a rotation too, since the old file may soon be purged. */
    void saveIfDue(boolean idle) throws SQLException, Stop {
        boolean rotated = idle && (feed.takeRotation() || reader.takeRotation());
        if (!owesAnswer && bookmark.committed().untold() != null && outbox.untold() == null) {
            owe();
        }
        if (rotated || (owesAnswer && answering.isDue()) || (idle && bookmark.lagMicros() != 0)) {
            owesAnswer = false;
            bookmark.save();
        }
    }

    /** While a transaction is slow to arrive, so that every process can tell that the link is behind. */
    void showLag(long micros) throws SQLException, Stop {
        if (showing.lap()) {
            bookmark.save(micros);
        }
    }

    /** For before a wait. */
    void saveIfMoved() throws SQLException, Stop {
        if (bookmark.passed().source().clock() != bookmark.committed().source().clock()) {
            bookmark.save();
        }
    }

    /** For before a stop. Otherwise the plugins would hear it again when the link goes on, from a log that may be gone by then. */
    void saveOnceTold() throws SQLException, Stop {
        saveIfMoved();
        outbox.awaitAtMost(0);
        if (bookmark.committed().untold() != null) {
            bookmark.save();
        }
    }

    /** A batch has committed a checkpoint. */
    void answered() {
        owesAnswer = false;
    }

    private void owe() {
        owesAnswer = true;
        answering.restart();
    }
}
