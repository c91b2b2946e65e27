package io.bdrproxy.it.scale;

import static org.assertj.core.api.Assertions.assertThat;

import io.bdrproxy.admin.sandbox.ServerKind;
import io.bdrproxy.it.harness.Database;
import io.bdrproxy.it.harness.DnsServer;
import io.bdrproxy.it.harness.EachKind;
import io.bdrproxy.it.harness.Login;
import io.bdrproxy.it.harness.Mesh;
import io.bdrproxy.it.harness.MeshSite;
import io.bdrproxy.it.harness.Metrics;
import io.bdrproxy.it.harness.ReplicatedPair;
import java.io.IOException;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Timeout;

/**
 * Two linked sites under every kind of use, for {@code -Dbdr.soak.minutes} (30). East is a master and its replica
 * behind a name. After each round the clients stand still, and both processes and both {@code _bdr} are measured.
 */
@Tag("campaign")
class SoakIT {
    private static final Duration LENGTH = Duration.ofMinutes(Long.getLong("bdr.soak.minutes", 30));
    private static final Duration PATIENCE = Duration.ofMinutes(5);
    private static final int STEPS_A_PHASE = 300;

    private final Crowd crowd = new Crowd();
    private final Map<MeshSite, Trend> trends = new LinkedHashMap<>();
    private final Map<MeshSite, List<Footprint>> footprints = new HashMap<>();
    private ReplicatedPair pair;
    private Mesh mesh;
    private int conflicts;

    @EachKind
    @Timeout(value = 7, unit = TimeUnit.DAYS)
    void nothingGrows(ServerKind kind) throws Exception {
        Awaitility.setDefaultTimeout(PATIENCE);
        pair = ReplicatedPair.own(kind, Mesh.serverOptions("east"), Mesh.serverOptions("east"));
        Login application = pair.master().newUser("ALL ON " + Clients.SCHEMA + ".*");
        try (Database first = pair.master();
                Database second = pair.replica();
                DnsServer dns = pair.dns();
                Database west = Database.start(kind, Mesh.serverOptions("west"));
                Mesh started = start(west, dns, application);
                crowd) {
            mesh = started;
            mesh.east().root().execute("CREATE DATABASE " + Clients.SCHEMA);
            mesh.east().in(Clients.SCHEMA).execute(Clients.tables());
            mesh.awaitCaughtUp();
            pair.awaitReplica();
            History.fill(first, "east");
            pair.setReadOnly(second, false);
            History.fill(second, "east");
            pair.setReadOnly(second, true);
            History.fill(west, "west");
            new Clients(mesh.east().proxy(), application, pair.admin()).join(crowd);
            new Clients(mesh.west().proxy(), west.root(), west.root()).join(crowd);

            Instant end = Instant.now().plus(LENGTH);
            int rounds = 0;
            while (rounds < Trend.FEWEST_SAMPLES || Instant.now().isBefore(end)) {
                try {
                    round(++rounds);
                } catch (SQLException failure) {
                    throw new AssertionError(mesh.describe(), failure);
                }
            }
            crowd.close();
            mesh.awaitEqual(Clients.SCHEMA);
            judge(kind, rounds);
        }
    }

    private Mesh start(Database west, DnsServer dns, Login application) throws SQLException {
        String name =
                ReplicatedPair.NAME + ":" + pair.master().server().address().port();
        return Mesh.on(pair.master(), west)
                .patience(PATIENCE)
                .processes(process ->
                        process.set("dns.servers", dns.setting()).environment("BDR_JAVA_OPTS", Footprint.JAVA_OPTIONS))
                .process(
                        "east",
                        east -> east.set("backend.address", name)
                                .set(
                                        "accounts",
                                        List.of(Map.of(
                                                "user", application.user(), "password", application.password()))))
                .link("east", "west", "address", name)
                .start();
    }

    private void round(int number) throws Exception {
        steerLinks("PAUSE");
        crowd.awaitSteps(STEPS_A_PHASE / 3);
        steerLinks("RESUME");
        changeTheSchema(number);
        crowd.awaitSteps(STEPS_A_PHASE);
        // There and back, since the mesh knows only the first master.
        for (int turn = 1; turn <= 2; turn++) {
            double before = east("bdr_switchovers_total");
            pair.switchOver();
            mesh.awaitUntil("east has switched over", () -> east("bdr_switchovers_total") > before);
            pair.rejoin();
            crowd.awaitSteps(STEPS_A_PHASE);
        }
        crowd.standingStill(() -> measure(number));
    }

    private void steerLinks(String verb) throws SQLException {
        mesh.east().root().execute("ADMIN " + verb + " BDR LINK west");
        mesh.west().root().execute("ADMIN " + verb + " BDR LINK east");
    }

    private void changeTheSchema(int number) throws SQLException {
        String table = "passing_" + number;
        mesh.east()
                .in(Clients.SCHEMA)
                .execute(
                        "CREATE TABLE " + table + " (id INT PRIMARY KEY)",
                        "INSERT INTO " + table + " VALUES (1)",
                        "CREATE INDEX by_serial ON hot (serial)",
                        "DROP INDEX by_serial ON hot",
                        "SET @bdr_coordinate = 1, lock_wait_timeout = " + PATIENCE.toSeconds(),
                        "DROP TABLE " + table);
    }

    private Void measure(int round) throws Exception {
        mesh.awaitCaughtUp();
        for (MeshSite site : mesh.sites()) {
            Footprint footprint = Footprint.of(site.proxy());
            Map<Gauge, Long> history = new EnumMap<>(History.measure(site));
            conflicts += History.age(site);
            List<Footprint> all = footprints.computeIfAbsent(site, first -> new ArrayList<>());
            all.add(footprint);
            Trend trend = trends.computeIfAbsent(site, first -> new Trend());
            trend.add(footprint.gauges());
            trend.add(history);
            System.out.println("Round " + round + " at " + site + ": " + footprint + " " + history);
            System.out.println("  The heap's gains of late: " + footprint.growthSince(all.get(all.size() / 2)));
        }
        return null;
    }

    private void judge(ServerKind kind, int rounds) throws Exception {
        double moved = east("bdr_switchover_sessions_moved_total");
        System.out.printf(
                "%s: %d switchovers moved %.0f sessions; %d conflicts%n%s%n",
                kind, rounds * 2, moved, conflicts, crowd);
        for (MeshSite site : mesh.sites()) {

            System.out.printf(
                    "%s, after %.0f connections:%n%s",
                    site, Metrics.of(site.proxy(), "bdr_sessions_closed_total"), trends.get(site));
        }
        trends.forEach((site, trend) -> assertThat(trend.rising())
                .as("what grows at %s:%n%s", site, trend)
                .isEmpty());
        crowd.assertMostlyDone();
        assertThat(moved).isGreaterThanOrEqualTo(rounds * 2);
        assertThat(conflicts).isGreaterThanOrEqualTo(rounds);
    }

    private double east(String metric) throws IOException, InterruptedException {
        return Metrics.of(mesh.east().proxy(), metric);
    }
}
