package io.bdrproxy.cluster.agent;

import io.bdrproxy.cluster.election.Decision;
import io.bdrproxy.cluster.election.Report;
import io.bdrproxy.cluster.election.Sight;
import io.bdrproxy.cluster.service.Queries;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Logs and counts an agent's steps, and keeps one that does not help from being repeated too fast. */
final class Journal {
    private static final Logger LOG = LoggerFactory.getLogger(Agent.class);
    private static final long FIRST_PAUSE = Duration.ofMillis(50).toNanos();
    private static final long LONGEST_PAUSE = Duration.ofSeconds(2).toNanos();
    private static final long FORGOTTEN = Duration.ofSeconds(10).toNanos();

    private final String server;
    private final Map<String, Long> counts = new TreeMap<>();
    private Decision.Action lastAction = new Decision.Stay();
    private long lastAt;
    private long pause;
    private String lastLine = "";
    private String lastFailure = "";
    private volatile AgentStatus status;

    Journal(String server) {
        this.server = server;
        Stream.of("fence", "follow", "withdraw", "protect", "flag", "claim", "amend", "go_alone", "promote", "release")
                .forEach(label -> counts.put(label, 0L));
        this.status = new AgentStatus(null, false, Map.copyOf(counts));
    }

    /** Whether to take the step now. */
    boolean admits(Decision decision, long now) {
        Decision.Action action = decision.action();
        if (action instanceof Decision.Stay) {
            say(decision.reason());
            return false;
        }
        boolean repeated = action.equals(lastAction) && now - lastAt < FORGOTTEN;
        if (repeated && now - lastAt < pause) {
            return false;
        }
        pause = repeated ? Math.min(pause * 2, LONGEST_PAUSE) : FIRST_PAUSE;
        lastAction = action;
        lastAt = now;
        counts.merge(label(action), 1L, Long::sum);
        say(label(action).replace('_', ' ') + ": " + decision.reason());
        return true;
    }

    private static String label(Decision.Action action) {
        return action instanceof Decision.GoAlone
                ? "go_alone"
                : action.getClass().getSimpleName().toLowerCase(Locale.ROOT);
    }

    void say(String line) {
        if (!line.equals(lastLine)) {
            lastLine = line;
            LOG.info("Agent of {}: {}", server, line);
        }
    }

    synchronized void failed(Exception failure) {
        String cause =
                failure instanceof SQLException sql ? Queries.describe(sql) : String.valueOf(failure.getMessage());
        if (!cause.equals(lastFailure)) {
            lastFailure = cause;
            LOG.warn("Agent of {}: a step failed, and will be decided on again: {}", server, cause);
        }
    }

    void saw(Report report, Sight own) {
        status = new AgentStatus(
                report, own instanceof Sight.Seen seen && seen.semiSync().waiting(), Map.copyOf(counts));
    }

    AgentStatus status() {
        return status;
    }
}
