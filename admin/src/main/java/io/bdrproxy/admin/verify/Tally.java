package io.bdrproxy.admin.verify;

import static java.util.Objects.requireNonNull;

import io.bdrproxy.policy.ddl.ObjectName;
import io.bdrproxy.replicator.verify.News;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToLongFunction;

/** What has been found, with the first few of each table's rows. A table that is compared again starts afresh. */
final class Tally {
    /** One table's rows. */
    static final class Rows {
        final List<News.RowDifference> differences = new ArrayList<>();
        final List<News.UndecidedRows> doubts = new ArrayList<>();
        long compared;
        long differing;
        long undecided;
    }

    /** One table's repair, over all passes. */
    static final class Repairs {
        final List<News.Planned> plan = new ArrayList<>();
        final List<News.NotRepaired> failures = new ArrayList<>();
        long planned;
        long applied;
    }

    final List<String> sites;
    final List<News.SchemaDifference> schema = new ArrayList<>();
    final List<News.Undecided> undecided = new ArrayList<>();
    final List<String> notes = new ArrayList<>();
    final Map<ObjectName, Rows> tables = new LinkedHashMap<>();
    final Map<ObjectName, Repairs> repairs = new LinkedHashMap<>();
    private final int limit;

    Tally(List<String> sites, int limit) {
        this.sites = sites;
        this.limit = limit;
    }

    /** Returns false for a row beyond the limit. */
    boolean add(News news) {
        switch (news) {
            case News.SchemaDifference difference -> schema.add(difference);
            case News.Undecided doubt -> undecided.add(doubt);
            case News.Note note -> notes.add(note.text());
            case News.Begun begun -> tables.put(begun.table(), new Rows());
            case News.Scanned scanned -> {}
            case News.Ended ended -> rows(ended.table()).compared = ended.rows();
            case News.RowDifference difference -> {
                rows(difference.table()).differing++;
                return keep(rows(difference.table()).differences, difference);
            }
            case News.UndecidedRows doubt -> {
                Rows rows = rows(doubt.table());
                rows.undecided++;
                return doubt.key().isEmpty() ? rows.doubts.add(doubt) : keep(rows.doubts, doubt);
            }
            case News.Planned step -> {
                repairs(step.table()).planned++;
                keep(repairs(step.table()).plan, step);
            }
            case News.Repaired repaired -> repairs(repaired.table()).applied += repaired.rows();
            case News.NotRepaired failure -> {
                return keep(repairs(failure.table()).failures, failure);
            }
        }
        return true;
    }

    private <T> boolean keep(List<T> list, T entry) {
        return list.size() < limit && list.add(entry);
    }

    Rows rows(ObjectName table) {
        return requireNonNull(tables.get(table));
    }

    private Repairs repairs(ObjectName table) {
        return repairs.computeIfAbsent(table, first -> new Repairs());
    }

    long sum(ToLongFunction<Rows> figure) {
        return tables.values().stream().mapToLong(figure).sum();
    }

    long doubts() {
        return undecided.size() + sum(rows -> rows.undecided);
    }

    /** {@code equal}, {@code different}, or {@code undecided} if no difference is proven and yet something is in doubt. */
    String result() {
        return !schema.isEmpty() || sum(rows -> rows.differing) > 0
                ? "different"
                : doubts() > 0 ? "undecided" : "equal";
    }
}
