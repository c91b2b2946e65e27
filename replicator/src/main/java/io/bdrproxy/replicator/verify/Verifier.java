package io.bdrproxy.replicator.verify;

import io.bdrproxy.policy.ddl.ObjectName;
import io.bdrproxy.replicator.Stop;
import io.bdrproxy.replicator.TableFilter;
import io.bdrproxy.replicator.fold.Content;
import io.bdrproxy.replicator.preflight.Inventory;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Compares the sites, repairs if asked to, and then compares again what was not equal. */
public final class Verifier {
    /** A link that goes on may uncover more, but a repair that fights with writers must end. */
    private static final int MOST_PASSES = 10;

    private final Parties parties;
    private final Options options;
    private final TableFilter wanted;
    private final Consumer<News> news;
    private final Set<ObjectName> unsettled = new LinkedHashSet<>();

    private Verifier(Parties parties, Options options, Consumer<News> listener) {
        this.parties = parties;
        this.options = options;
        wanted = TableFilter.of(options.tables(), List.of());
        news = listener.andThen(told -> {
            switch (told) {
                case News.Begun begun -> unsettled.remove(begun.table());
                case News.RowDifference difference -> unsettled.add(difference.table());
                case News.UndecidedRows undecided -> unsettled.add(undecided.table());
                default -> {}
            }
        });
    }

    /**
     * Whatever fails is told as undecided.
     *
     * @param members this site first
     * @return the patterns in the options that match nothing that links carry; if there are any, nothing was compared
     */
    public static List<String> run(List<Member> members, Options options, Consumer<News> news) {
        try (var parties = new Parties(members, options, news)) {
            return parties.all().size() < 2 ? List.of() : new Verifier(parties, options, news).run();
        } catch (SQLException | Stop failure) {
            news.accept(new News.Undecided("the comparison", "it was cut short: " + Parties.describe(failure)));
            return List.of();
        }
    }

    private List<String> run() throws SQLException, Stop {
        Map<ObjectName, String> objects =
                new TreeMap<>(Comparator.comparing(ObjectName::schema).thenComparing(ObjectName::name));
        for (Map<ObjectName, String> site :
                Party.await(Party.submit(parties.all(), any -> pipe -> Inventory.types(pipe.connection(), wanted)))) {
            site.forEach((name, type) -> objects.putIfAbsent(parties.common(name), type));
        }
        objects.keySet()
                .removeIf(
                        name -> parties.sharing(filter -> filter.carries(name)).isEmpty());
        List<String> unmatched = options.tables().stream()
                .filter(pattern -> objects.keySet().stream().noneMatch(TableFilter.only(List.of(pattern))::carries))
                .toList();
        if (!unmatched.isEmpty()) {
            return unmatched;
        }
        if (!options.rowsOnly()) {
            compareSchemas();
        }
        objects.values().removeAll(Set.of("VIEW", "SEQUENCE"));
        objects.keySet().removeIf(name -> !wanted.carriesRows(name));
        compareRows(objects.keySet());
        halted().forEach((table, lanes) -> {
            if (objects.containsKey(table) && !unsettled.contains(table)) {
                lanes.forEach(lane -> news.accept(
                        new News.Undecided(table.toString(), lane.name() + " has stopped at a write to it")));
            }
        });
        noteLinks();
        return List.of();
    }

    private void compareSchemas() {
        if (!Definitions.isOneKind(parties)) {
            news.accept(
                    new News.Note(
                            "MySQL and MariaDB spell defaults, expressions, checks and views differently, so those are not compared"));
        }
        try {
            new Schemas(parties, options.patience()).compare(wanted, news);
        } catch (SQLException | Stop failure) {
            news.accept(new News.Undecided("the schemas", Parties.describe(failure)));
        }
    }

    private void compareRows(Set<ObjectName> tables) throws SQLException {
        String named = options.right();
        Party right = named == null ? null : parties.find(named).orElse(null);
        try (Repair repair = right == null ? null : new Repair(parties, right, options.apply(), news)) {
            var comparison = new TableComparison(parties, options, repair, news);
            Set<ObjectName> due = tables;
            for (int pass = 1; true; pass++) {
                long before = repair == null ? 0 : repair.done();
                Map<ObjectName, List<Lane>> halted = halted();
                List<ObjectName> now = new ArrayList<>(tables);
                now.retainAll(
                        Stream.concat(due.stream(), halted.keySet().stream()).collect(Collectors.toSet()));
                for (int i = 0; i < now.size(); i++) {
                    comparison.compare(
                            new News.Begun(now.get(i), i + 1, now.size()), halted.getOrDefault(now.get(i), List.of()));
                }
                if (repair == null || !options.apply() || pass == MOST_PASSES) {
                    break;
                }
                boolean wrote = repair.done() > before;
                boolean resumed = (wrote || pass == 1) && repair.resumeLinks(options.patience());
                if (!wrote && !resumed && !repair.takeOvertaken()) {
                    break;
                }
                parties.all().forEach(site -> site.tables().forget());
                due = Set.copyOf(unsettled);
                news.accept(new News.Note("comparing again what was not equal"));
            }
        }
    }

    /** By table, the links that have stopped at a write to it. */
    private Map<ObjectName, List<Lane>> halted() throws SQLException {
        Map<ObjectName, List<Lane>> halted = new HashMap<>();
        for (Lane lane : parties.lanesInto(parties.all())) {
            if (lane.isHalted() && lane.source() != null) {
                try (Tail tail = Tail.ahead(lane, TableFilter.only(List.of()), parties.scratch())) {
                    tail.read(step -> {
                        boolean found = step.gtid().toString().equals(lane.row().stoppedAt());
                        if (found && step.content() instanceof Content.Writes writes) {
                            writes.body()
                                    .tables()
                                    .forEach(table -> halted.computeIfAbsent(
                                                    parties.common(table), first -> new ArrayList<>())
                                            .add(lane));
                        }
                        return !found;
                    });
                } catch (Stop unreadable) {
                    news.accept(new News.Note("the transaction at which " + lane.name() + " stopped cannot be read: "
                            + unreadable.getMessage()));
                }
            }
        }
        return halted;
    }

    private void noteLinks() throws SQLException {
        Set<String> others = new TreeSet<>();
        for (Lane lane : parties.lanesInto(parties.all())) {
            if (lane.source() == null) {
                others.add(lane.origin());
            }
            if (lane.isHeld()) {
                news.accept(new News.Note(lane.delay()
                        + (lane.row().error().isEmpty() ? "" : ": " + lane.row().error())));
            }
        }
        others.forEach(site -> news.accept(new News.Note(site + " has a link into these sites, and was not compared")));
    }
}
