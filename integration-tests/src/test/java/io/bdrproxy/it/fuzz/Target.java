package io.bdrproxy.it.fuzz;

import static org.assertj.core.api.Assertions.assertThat;

import io.bdrproxy.admin.lint.ScriptCheck;
import io.bdrproxy.replicator.binlog.BinlogCheck;
import io.bdrproxy.replicator.binlog.RowsCheck;
import java.util.Locale;

/** What is fuzzed. A check throws on any fault, and none may allocate out of proportion to its input. */
enum Target {
    LOGIN(LoginCheck::run, 1),
    COMMANDS(CommandCheck::run, 1),
    /** An envelope of seven bytes may announce a whole frame. */
    ENVELOPES(EnvelopeCheck::run, 256),
    REPLIES(ReplyCheck::run, 1),
    SQL(SqlCheck::run, 8),
    /** It measures its own thread. */
    GROWTH(GrowthCheck::run, 1),
    SCRIPT(ScriptCheck::run, 64),
    BINLOG(BinlogCheck::run, 8),
    ROWS(RowsCheck::run, 1),
    JSON(JsonCheck::run, 1),
    GTIDS(GtidCheck::run, 1);

    /** Deflate makes at most 1,032 bytes of one, and a check reads its input several times. */
    private static final long ALLOCATED_PER_BYTE = 16 << 10;

    @SuppressWarnings("ImmutableEnumChecker")
    private final Check check;

    private final long fixedMegabytes;

    private interface Check {
        void run(Input input) throws Exception;
    }

    Target(Check check, long fixedMegabytes) {
        this.check = check;
        this.fixedMegabytes = fixedMegabytes;
    }

    String label() {
        return name().toLowerCase(Locale.ROOT);
    }

    boolean readsSql() {
        return this == SQL || this == GROWTH || this == SCRIPT;
    }

    void run(byte[] input) throws Exception {
        long allowed = (fixedMegabytes << 20) + ALLOCATED_PER_BYTE * input.length;
        // The first run may have loaded classes.
        if (allocation(input) > allowed) {
            assertThat(allocation(input))
                    .as("bytes allocated for an input of %d", input.length)
                    .isLessThan(allowed);
        }
    }

    private long allocation(byte[] input) throws Exception {
        return Allocation.of(() -> check.run(new Input(input)));
    }
}
