package io.bdrproxy.cluster.gtid;

import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.BinaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * What a MariaDB server holds. It records only where each stream has got to.
 *
 * @param logged the last transaction in its binlog from each server, in each domain
 * @param applied the last that it replicated, in each domain
 */
public record MariaDbHistory(List<Gtid.MariaDb> logged, List<Gtid.MariaDb> applied) {
    /** Reads {@code gtid_binlog_state} and {@code gtid_slave_pos}. */
    public static MariaDbHistory parse(String logged, String applied) {
        return new MariaDbHistory(
                Notation.items(logged).stream().map(Gtid.MariaDb::parse).toList(),
                Notation.items(applied).stream().map(Gtid.MariaDb::parse).toList());
    }

    /** A domain is one ordered stream, so its last transaction stands for them all. */
    public String lackedBy(MariaDbHistory holder) {
        Map<Long, Gtid.MariaDb> last = new TreeMap<>();
        all().forEach(gtid -> last.merge(gtid.domain(), gtid, BinaryOperator.maxBy(Gtid.MariaDb.ORDER)));
        return holder.lacks(last.values());
    }

    String lacks(Collection<Gtid.MariaDb> wanted) {
        return wanted.stream()
                .filter(gtid -> !holds(gtid))
                .map(gtid -> lastFromOriginOf(gtid)
                                .map(held -> "after " + held + " ")
                                .orElse("") + "up to " + gtid)
                .collect(Collectors.joining(", "));
    }

    /** A higher number alone proves nothing: a replica that was promoted too early counts on from where it was. */
    private boolean holds(Gtid.MariaDb wanted) {
        return lastFromOriginOf(wanted)
                        .filter(held -> Gtid.MariaDb.ORDER.compare(held, wanted) >= 0)
                        .isPresent()
                || applied.stream()
                        .anyMatch(held ->
                                held.domain() == wanted.domain() && Gtid.MariaDb.ORDER.compare(held, wanted) > 0);
    }

    private Optional<Gtid.MariaDb> lastFromOriginOf(Gtid.MariaDb wanted) {
        return all().filter(held -> held.domain() == wanted.domain() && held.server() == wanted.server())
                .max(Gtid.MariaDb.ORDER);
    }

    private Stream<Gtid.MariaDb> all() {
        return Stream.concat(logged.stream(), applied.stream());
    }
}
