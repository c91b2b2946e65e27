package io.bdrproxy.it.coordinate;

import static org.assertj.core.api.Assertions.assertThat;

import io.bdrproxy.admin.sandbox.ServerKind;
import io.bdrproxy.it.harness.EachKind;
import io.bdrproxy.it.harness.Mesh;
import io.bdrproxy.it.harness.MeshSite;
import io.bdrproxy.it.harness.Thorough;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.function.Consumer;
import org.junit.jupiter.api.Timeout;

/** Kills each process and each server at each step, under load, and starts it again. */
@Thorough
@Timeout(900)
class KillsIT {
    private static final int SEED = 8;
    private static final int LATEST_KILL_MILLIS = 400;

    private enum Moment {
        PREPARING,
        HOLDING,
        RUNNING,
        APPLYING,
        /** Somewhere between the steps at which it can be stopped. */
        ANY
    }

    private final Random random = new Random(SEED);
    private int changes;

    @EachKind
    void ofProcesses(ServerKind kind) throws SQLException {
        killAtEveryStep(kind, site -> {
            site.proxy().kill();
            site.proxy().restart();
        });
    }

    @EachKind
    void ofServers(ServerKind kind) throws SQLException {
        killAtEveryStep(kind, site -> {
            site.database().server().kill();
            site.database().server().start();
        });
    }

    private void killAtEveryStep(ServerKind kind, Consumer<MeshSite> kill) throws SQLException {
        try (Mesh mesh = Mesh.of(kind, 3, "--innodb-flush-log-at-trx-commit=1")
                .patience(Duration.ofSeconds(60))
                .start()) {
            Shop shop =
                    Shop.of(mesh, "CREATE TABLE t (id INT AUTO_INCREMENT PRIMARY KEY, token BIGINT, c0 INT DEFAULT 1)");
            try (var load = new Load()) {
                mesh.sites()
                        .forEach(site -> load.start(
                                shop.at(site), Load.of("INSERT INTO t (token) VALUES (#)", "DO SLEEP(0.03)")));
                for (Moment moment : Moment.values()) {
                    for (MeshSite victim : mesh.sites()) {
                        round(shop, moment, victim, kill);
                        load.awaitMore(mesh);
                    }
                }
            }
            shop.awaitSettled();
        }
    }

    private void round(Shop shop, Moment moment, MeshSite victim, Consumer<MeshSite> kill) throws SQLException {
        Mesh mesh = shop.mesh();
        String renamed = "c" + (changes + 1);
        Optional<SQLException> failure;
        try (Connection primary = shop.coordinating("SET lock_wait_timeout = 110")) {
            Connection pin = moment == Moment.PREPARING
                    ? null
                    : shop.pin(moment == Moment.HOLDING || moment == Moment.ANY ? mesh.north() : mesh.east(), "t");
            if (moment == Moment.PREPARING) {
                mesh.north().root().execute("ADMIN PAUSE BDR LINK east");
            }
            var rename = Shop.start(primary, "ALTER TABLE t RENAME COLUMN c" + changes + " TO " + renamed);
            pin = stopAt(shop, moment, pin);
            kill.accept(victim);
            if (pin != null) {
                pin.close();
            }
            mesh.awaitUntil("north's link is resumed", () -> {
                mesh.north().root().execute("ADMIN RESUME BDR LINK east");
                return true;
            });
            failure = shop.end(rename);
        }
        mesh.awaitUntil(
                "the sites have one definition and no fence, after " + victim + " was killed while " + moment,
                () -> isSettled(shop));
        boolean changed = !shop.direct(mesh.east())
                .rows("SHOW COLUMNS FROM t LIKE '" + renamed + "'")
                .isEmpty();
        System.out.printf(
                "FIGURE %s killed while %s: %s, %s%n",
                victim,
                moment,
                changed ? "changed" : "unchanged",
                failure.map(SQLException::getMessage).orElse("ok"));
        if (failure.isEmpty() || failure.get().getErrorCode() == 8263) {
            assertThat(changed).isEqualTo(failure.isEmpty());
        }
        if (!victim.equals(mesh.east())) {
            assertThat(failure).isEmpty();
        }
        changes += changed ? 1 : 0;
    }

    /** Returns the transaction that keeps it there, if one does. */
    private Connection stopAt(Shop shop, Moment moment, Connection pin) throws SQLException {
        Mesh mesh = shop.mesh();
        switch (moment) {
            case PREPARING -> shop.awaitStep(mesh.west(), "noticed", "");
            case HOLDING, ANY -> shop.awaitStep(mesh.west(), "fenced", "");
            case RUNNING, APPLYING -> shop.awaitStep(mesh.east(), "running", "");
        }
        if (moment == Moment.APPLYING) {
            Connection next = shop.pin(mesh.north(), "t");
            pin.close();
            shop.awaitStep(mesh.east(), "applying", "north");
            return next;
        }
        if (moment == Moment.ANY) {
            pin.close();
            mesh.west().direct().execute("DO SLEEP(" + random.nextInt(LATEST_KILL_MILLIS) / 1000.0 + ")");
            return null;
        }
        return pin;
    }

    private static boolean isSettled(Shop shop) throws SQLException {
        Set<List<String>> definitions = new HashSet<>();
        for (MeshSite site : shop.mesh().sites()) {
            if (!shop.isIdle(site)) {
                return false;
            }
            definitions.add(shop.definitions(site));
        }
        return definitions.size() == 1;
    }
}
