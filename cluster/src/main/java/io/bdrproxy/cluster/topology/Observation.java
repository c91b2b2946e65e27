package io.bdrproxy.cluster.topology;

import io.bdrproxy.cluster.dns.Answers;
import io.bdrproxy.cluster.dns.Lookup;
import java.net.InetAddress;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * All that the follower knows at one moment.
 *
 * @param now nanoseconds since it started
 * @param lookup the last one, failed or not
 * @param acknowledged whether every subscriber has done what the last snapshot asked of it
 */
record Observation(
        long now, Answers answers, @Nullable Lookup lookup, Map<InetAddress, Finding> findings, boolean acknowledged) {
    /** What was said before the server was taken into use is no evidence against it. */
    Answers answersDuring(Tenure tenure) {
        return answers.since(tenure.takenAt());
    }

    Answers.Standing standing(Tenure tenure) {
        return answersDuring(tenure).standing(tenure.server());
    }

    boolean writable(InetAddress server) {
        Finding finding = findings.get(server);
        return finding != null && finding.writable();
    }
}
