package io.bdrproxy.replicator.verify;

import static java.util.Objects.requireNonNull;

import io.bdrproxy.policy.ddl.ObjectName;
import io.bdrproxy.replicator.Stop;
import io.bdrproxy.replicator.TableFilter;
import io.bdrproxy.replicator.Waiting;
import io.bdrproxy.replicator.ddl.Logged;
import io.bdrproxy.replicator.fold.Content;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Compares the sites' definitions. DDL that a link has yet to carry is waited for. */
final class Schemas {
    private record Mismatch(SchemaObject item, News.SchemaDifference difference) {}

    private final Parties parties;
    private final Duration patience;

    Schemas(Parties parties, Duration patience) {
        this.parties = parties;
        this.patience = patience;
    }

    void compare(TableFilter filter, Consumer<News> news) throws SQLException, Stop {
        long deadline = System.nanoTime() + patience.toNanos();
        Set<Mismatch> previous = Set.of();
        for (int look = 1; true; look++) {
            List<Lane> lanes = parties.lanesInto(parties.all());
            Set<News> hidden = new LinkedHashSet<>();
            List<Mismatch> mismatches = read(filter, hidden);
            Map<SchemaObject, Lane> awaited = mismatches.isEmpty() ? Map.of() : awaited(lanes, mismatches);
            boolean settled = previous.containsAll(mismatches)
                    && awaited.values().stream().allMatch(Lane::isHeld);
            if (settled || (look > 1 && System.nanoTime() - deadline > 0)) {
                hidden.forEach(news);
                for (Mismatch mismatch : mismatches) {
                    Lane lane = awaited.get(mismatch.item());
                    String subject =
                            (mismatch.item() + " " + mismatch.difference().part()).strip();
                    // A link stops at DDL that ran at one site only, and will never bring it.
                    boolean differs = lane == null ? previous.contains(mismatch) : lane.isHalted();
                    news.accept(
                            differs
                                    ? mismatch.difference()
                                    : new News.Undecided(
                                            subject,
                                            lane == null
                                                    ? "it kept changing"
                                                    : "DDL is on its way, and " + lane.delay()));
                }
                return;
            }
            previous = Set.copyOf(mismatches);
            Waiting.pause(Suspects.BETWEEN_LOOKS.multipliedBy(Math.min(look, 10)));
        }
    }

    private List<Mismatch> read(TableFilter filter, Set<News> hidden) throws SQLException, Stop {
        List<Party> all = parties.all();
        List<Map<SchemaObject, Map<String, String>>> read =
                Party.await(Party.submit(all, site -> pipe -> Definitions.read(parties, pipe, filter)));
        Set<SchemaObject> items = new TreeSet<>(SchemaObject.ORDER);
        read.forEach(site -> items.addAll(site.keySet()));
        List<Mismatch> mismatches = new ArrayList<>();
        for (SchemaObject item : items) {
            Map<Party, Map<String, String>> sites = new LinkedHashMap<>();
            for (Party site : parties.sharing(item::isIn)) {
                if (sees(site, item, hidden)) {
                    sites.put(site, read.get(all.indexOf(site)).getOrDefault(item, Map.of()));
                }
            }
            compare(item, sites, hidden).forEach(difference -> mismatches.add(new Mismatch(item, difference)));
        }
        return mismatches;
    }

    /** A server leaves out what an account may not see, as if it were not there. */
    private static boolean sees(Party site, SchemaObject item, Set<News> hidden) {
        boolean seesRoutines = site.account().has("SELECT") || site.account().has("SHOW_ROUTINE");
        if (!seesRoutines && (item.isSchema() || item.isRoutine())) {
            hidden.add(lacking(site, "routines", "SELECT"));
        }
        return seesRoutines || !item.isRoutine();
    }

    private static News lacking(Party site, String what, String privilege) {
        return new News.Undecided(
                what + " at " + site,
                "the account may not read them. Pass --rows-only, or run there: "
                        + site.account().grant(List.of(privilege)));
    }

    private static List<News.SchemaDifference> compare(
            SchemaObject item, Map<Party, Map<String, String>> sites, Set<News> hidden) {
        List<News.SchemaDifference> differences = new ArrayList<>();
        differ(item, "", sites).ifPresent(differences::add);
        sites.values().removeIf(Map::isEmpty);
        if (sites.values().stream().map(parts -> parts.get("")).distinct().count() != 1) {
            return differences;
        }
        Set<Party> blind = new HashSet<>();
        for (Party site : sites.keySet()) {
            if ("table".equals(requireNonNull(sites.get(site)).get(""))
                    && !site.account().has("TRIGGER", item.name().schema())) {
                blind.add(site);
                hidden.add(
                        lacking(site, site.server().isMariaDb() ? "triggers and constraints" : "triggers", "TRIGGER"));
            }
        }
        Set<String> parts = new TreeSet<>();
        sites.values().forEach(own -> parts.addAll(own.keySet()));
        boolean sameColumns = parts.stream()
                .filter(part -> part.startsWith("column "))
                .allMatch(part -> sites.values().stream().allMatch(own -> own.containsKey(part)));
        parts.removeIf(part -> part.isEmpty() || (part.equals(Definitions.COLUMN_ORDER) && !sameColumns));
        for (String part : parts) {
            Map<Party, Map<String, String>> seeing = new LinkedHashMap<>();
            sites.forEach((site, own) -> {
                if (Definitions.HIDDEN.equals(own.get(part))) {
                    hidden.add(
                            item.isRoutine()
                                    ? lacking(site, "routines", "SELECT")
                                    : lacking(site, "views", "SHOW VIEW"));
                } else if (!blind.contains(site)
                        || !(part.startsWith(Definitions.TRIGGER)
                                || (part.startsWith(Definitions.CONSTRAINT)
                                        && site.server().isMariaDb()))) {
                    seeing.put(site, own);
                }
            });
            differ(item, part, seeing).ifPresent(differences::add);
        }
        return differences;
    }

    private static Optional<News.SchemaDifference> differ(
            SchemaObject item, String part, Map<Party, Map<String, String>> sites) {
        Map<String, @Nullable String> texts = new LinkedHashMap<>();
        sites.forEach((site, own) -> texts.put(site.site(), own.get(part)));
        return new HashSet<>(texts.values()).size() > 1
                ? Optional.of(new News.SchemaDifference(item.toString(), part, texts))
                : Optional.empty();
    }

    /** For each object that DDL on its way may change, a link that has yet to carry that. */
    private Map<SchemaObject, Lane> awaited(List<Lane> lanes, List<Mismatch> mismatches) throws SQLException, Stop {
        Map<SchemaObject, TableFilter> filters = new HashMap<>();
        for (Mismatch mismatch : mismatches) {
            ObjectName name = mismatch.item().name();
            filters.put(
                    mismatch.item(),
                    TableFilter.only(
                            List.of(mismatch.item().isSchema() ? ObjectName.quote(name.schema()) : name.quoted())));
        }
        Map<SchemaObject, Lane> awaited = new HashMap<>();
        List<Lane> after = parties.lanesInto(parties.all());
        for (Lane lane : lanes) {
            if (lane.blindness(lanes, after).isPresent()) {
                filters.keySet().forEach(item -> awaited.putIfAbsent(item, lane));
            } else if (lane.source() != null) {
                try (Tail tail = Tail.ahead(lane, TableFilter.only(List.of()), parties.scratch())) {
                    tail.read(step -> {
                        if (step.content() instanceof Content.Definition definition
                                && definition.version().site().equals(lane.origin())) {
                            filters.forEach((item, filter) -> {
                                if (definition.logged().reach(filter) != Logged.Reach.NONE) {
                                    awaited.putIfAbsent(item, lane);
                                }
                            });
                        }
                        return true;
                    });
                }
            }
        }
        return awaited;
    }
}
