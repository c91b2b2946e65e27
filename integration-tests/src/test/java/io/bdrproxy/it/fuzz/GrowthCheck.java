package io.bdrproxy.it.fuzz;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import io.bdrproxy.admin.lint.ScriptCheck;
import java.io.ByteArrayInputStream;
import java.util.List;
import java.util.concurrent.FutureTask;

/**
 * Repeats and nests pieces of SQL. Four times as much must not cost sixteen times as much, nor need a deep stack. The
 * input is {@code start~opening~middle~closing~end}, of which the second and the fourth are repeated.
 */
final class GrowthCheck {
    private static final int SMALLER_BYTES = 1 << 10;
    private static final int STACK_BYTES = 160 << 10;

    /** Buffers, and whatever else does not grow. */
    private static final long FIXED_BYTES = 256 << 10;

    private GrowthCheck() {}

    static void run(Input input) throws Exception {
        Session session = Session.chosenBy(input);
        List<String> pieces = List.of((new String(input.rest(), ISO_8859_1) + "~~~~").split("~", -1));
        // Both counts are even, so that quotes pair up alike.
        int times = 2
                * Math.ceilDiv(
                        SMALLER_BYTES / 2,
                        Math.max(1, pieces.get(1).length() + pieces.get(3).length()));
        var task = new FutureTask<Void>(() -> {
            long smaller = cost(session, pieces, times);
            long allowed = 7 * smaller + FIXED_BYTES;
            // The first run may have loaded classes.
            if (cost(session, pieces, 4 * times) > allowed) {
                assertThat(cost(session, pieces, 4 * times))
                        .as("bytes allocated, after %d for a quarter", smaller)
                        .isLessThan(allowed);
            }
            return null;
        });
        Thread.ofPlatform().stackSize(STACK_BYTES).start(task);
        task.get();
    }

    private static long cost(Session session, List<String> pieces, int times) throws Exception {
        byte[] text = (pieces.get(0)
                        + pieces.get(1).repeat(times)
                        + pieces.get(2)
                        + pieces.get(3).repeat(times)
                        + pieces.get(4))
                .getBytes(ISO_8859_1);
        return Allocation.of(() -> {
            SqlCheck.readAll(session, session.read(text));
            ScriptCheck.lint(session.dialect().server(), new ByteArrayInputStream(text));
        });
    }
}
