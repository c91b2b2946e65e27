package io.bdrproxy.cluster.election;

import io.bdrproxy.cluster.election.Report.Readiness;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

/** Which server should be master, by the document and the agents' reports. Every agent ranks them alike. */
final class Ranking {
    /** A server that could be master. */
    record Entry(Roster.Member member, Report report) {
        String name() {
            return member.name();
        }

        boolean caughtUp() {
            return report.readiness().isAtLeast(Readiness.CAUGHT_UP);
        }

        private long behind() {
            return caughtUp() ? -1 : Objects.requireNonNullElse(report.lagSeconds(), Long.MAX_VALUE);
        }

        /** A sentence's end. */
        String merit() {
            if (!report.automatic()) {
                return "the document names it";
            }
            return caughtUp()
                    ? "its weight, " + member.weight() + ", is the highest among the servers that are caught up"
                    : "no server is caught up, and it is the least behind";
        }
    }

    private Ranking() {}

    static Optional<Entry> best(Observation seen, Map<String, Report> reports) {
        Mandate record = seen.record();
        List<Entry> entries = new ArrayList<>();
        for (Roster.Member member : seen.roster().members()) {
            Report report = reports.get(member.name());
            if (report != null && report.readiness() != Readiness.UNFIT && (report.automatic() || member.flagged())) {
                entries.add(new Entry(member, report));
            }
        }
        return entries.stream()
                .min(Comparator.comparingLong(Entry::behind)
                        .thenComparing(entry -> !entry.name().equals(record.successor()))
                        .thenComparing(entry -> entry.report().automatic())
                        .thenComparingInt(entry -> -entry.member().weight())
                        .thenComparing(entry -> !record.isMaster(entry.name()))
                        .thenComparing(entry -> !entry.member().flagged())
                        .thenComparing(Entry::name));
    }

    static boolean outranksMaster(Roster.Member member, boolean automatic, Observation seen) {
        if (!automatic) {
            return member.flagged();
        }
        return seen.roster().members().stream()
                .filter(master -> seen.record().isMaster(master.name()))
                .allMatch(master -> member.weight() > master.weight() && !isChosenByHand(master, seen));
    }

    /** Whether the document's flag is an order, and not a record. */
    static boolean isChosenByHand(Roster.Member member, Observation seen) {
        Report report = seen.reports().get(member.name());
        return member.flagged() && report != null && !report.automatic();
    }
}
