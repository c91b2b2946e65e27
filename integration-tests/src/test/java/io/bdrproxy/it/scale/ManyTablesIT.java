package io.bdrproxy.it.scale;

import io.bdrproxy.admin.sandbox.ServerKind;
import io.bdrproxy.it.harness.Command;
import io.bdrproxy.it.harness.EachKind;
import io.bdrproxy.it.harness.Mesh;
import io.bdrproxy.it.harness.MeshSite;
import io.bdrproxy.it.verify.VerifyRun;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Two linked sites with {@code -Dbdr.scale.tables} (10,000) tables, nine in ten of which have a foreign key. */
@Tag("campaign")
class ManyTablesIT {
    private static final int TABLES = Integer.getInteger("bdr.scale.tables", 10_000);
    private static final Duration PATIENCE = Duration.ofMinutes(30);
    private static final String SCHEMA = "many";
    private static final int BUSY_TABLES = 50;
    private static final int STATEMENTS = 10;
    private static final int RESTORED_TABLES = 50;

    @TempDir
    Path directory;

    private Mesh mesh;
    private Costs costs;
    private int tables;

    @EachKind
    @Timeout(value = 2, unit = TimeUnit.HOURS)
    void costsGrowNoFasterThanTheTables(ServerKind kind) throws Exception {
        // A file for each table would take gigabytes.
        try (Mesh started = Mesh.of(kind, 2, "--innodb-file-per-table=OFF", "--innodb-buffer-pool-size=512M")
                .patience(PATIENCE)
                .processes(process -> process.environment("BDR_JAVA_OPTS", "-Xmx128m " + Footprint.JAVA_OPTIONS))
                .start()) {
            mesh = started;
            costs = Costs.of(mesh);
            mesh.east().root().execute("CREATE DATABASE " + SCHEMA);
            mesh.awaitCaughtUp();
            for (int size : List.of(TABLES / 10, TABLES)) {
                System.out.println(kind + " with " + size + " tables");
                growTo(size - RESTORED_TABLES);
                costs.constant("Create and fill " + RESTORED_TABLES + " through the primary", () -> restoreTo(size));
                useThem();
                operateOnThem();
            }
            costs.assertInProportion();
        }
    }

    /** Round the links, which is quicker. */
    private void growTo(int size) {
        String[] statements = definitions(size);
        mesh.sites().parallelStream().forEach(site -> {
            try {
                VerifyRun.unlogged(site, SCHEMA, statements);
            } catch (SQLException failure) {
                throw new AssertionError(failure);
            }
        });
    }

    /** As a dump's restore does, so that the links meet rows after each statement. */
    private void restoreTo(int size) throws SQLException {
        mesh.east().in(SCHEMA).execute(definitions(size));
        mesh.awaitCaughtUp();
    }

    private String[] definitions(int size) {
        List<String> statements = new ArrayList<>();
        for (; tables < size; tables++) {
            String parent = tables % 10 == 0
                    ? ""
                    : ", FOREIGN KEY (parent) REFERENCES t" + tables / 10 * 10 + " (id) ON DELETE CASCADE";
            statements.add("CREATE TABLE t" + tables + " (id INT PRIMARY KEY, parent INT, v INT" + parent + ")");
            statements.add("INSERT INTO t" + tables + " (id, v) VALUES (1, 0)");
        }
        return statements.toArray(String[]::new);
    }

    private void useThem() throws Exception {
        costs.linear("Write a row of each", () -> write(mesh.west(), tables, "INSERT INTO t%d (id, v) VALUES (2, 1)"));
        for (MeshSite site : mesh.sites()) {
            System.out.println(site + ": " + Footprint.of(site.proxy()));
        }
        costs.constant(STATEMENTS + " times DDL, and rows of " + BUSY_TABLES + " tables", () -> {
            for (int i = 0; i < STATEMENTS; i++) {
                mesh.east().in(SCHEMA).execute("ALTER TABLE t" + i + " ADD c" + tables + " INT");
                write(mesh.east(), BUSY_TABLES, "UPDATE t%d SET v = v + 1");
            }
        });
        costs.linear("A coordinated DROP COLUMN", () -> {
            mesh.east()
                    .in(SCHEMA)
                    .execute("SET @bdr_coordinate = 1, lock_wait_timeout = 600", "ALTER TABLE t1 DROP c" + tables);
            mesh.awaitCaughtUp();
        });
        costs.linear("Stop at one of many writes, and resume", this::stopAndResume);
    }

    private void stopAndResume() throws SQLException {
        mesh.west().root().execute("ADMIN PAUSE BDR LINK east");
        VerifyRun.unlogged(mesh.west(), SCHEMA, "UPDATE t" + (BUSY_TABLES - 1) + " SET v = v + 100");
        mesh.east().in(SCHEMA).execute(forEach(BUSY_TABLES, "UPDATE t%d SET v = v + 1"));
        mesh.west().root().execute("ADMIN RESUME BDR LINK east");
        mesh.west().awaitStopped("east", "drifted");
        VerifyRun.unlogged(mesh.west(), SCHEMA, "UPDATE t" + (BUSY_TABLES - 1) + " SET v = v - 100");
        mesh.west().root().execute("ADMIN RESUME BDR LINK east");
        mesh.awaitCaughtUp();
    }

    private void operateOnThem() throws Exception {
        costs.linear("Restart a process, and carry a row", () -> {
            mesh.west().proxy().restart();
            mesh.awaitCaughtUp();
        });
        costs.linear("check", () -> command("check"));
        costs.linear("verify", () -> command("verify"));
        costs.linear("Start a link AT a position", () -> {
            mesh.west()
                    .root()
                    .execute(
                            "ADMIN REMOVE BDR SITE east",
                            "ADMIN START BDR LINK east AT '" + mesh.east().logged() + "'");
            mesh.awaitCaughtUp();
        });
        write(mesh.east(), tables, "DELETE FROM t%d");
        costs.linear("Let new links find them empty and equal", this::foundAnew);
        mesh.east().in(SCHEMA).execute(forEach(BUSY_TABLES, "INSERT INTO t%d (id, v) VALUES (1, 0)"));
    }

    private void foundAnew() throws SQLException {
        for (MeshSite site : mesh.sites()) {
            site.proxy().stop();
        }
        for (MeshSite site : mesh.sites()) {
            VerifyRun.unlogged(site, Mesh.MARKERS, "DELETE FROM marker", "DROP DATABASE _bdr");
        }
        mesh.sites().forEach(site -> site.proxy().relaunch());
        mesh.sites().forEach(MeshSite::awaitReady);
        mesh.east().root().execute("ADMIN SET BDR ROLE PRIMARY");
        mesh.west().root().execute("ADMIN SET BDR ROLE SECONDARY");
        mesh.awaitCaughtUp();
    }

    private void command(String name) {
        Command.bdrProxy(
                        name,
                        "--config",
                        mesh.west().configuration().writeTo(directory).toString())
                .environment("BDR_JAVA_OPTS", "-Xmx256m")
                .timeout(PATIENCE)
                .run()
                .success();
    }

    private void write(MeshSite site, int count, String template) throws SQLException {
        site.in(SCHEMA).execute(forEach(count, template));
        mesh.awaitCaughtUp();
    }

    private static String[] forEach(int count, String template) {
        return IntStream.range(0, count).mapToObj(template::formatted).toArray(String[]::new);
    }
}
