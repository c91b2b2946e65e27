package io.bdrproxy.it.ddl;

import io.bdrproxy.admin.sandbox.ServerKind;
import io.bdrproxy.it.harness.Queries;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * A labelled statement from the corpora that the classifier's unit tests also read.
 *
 * @param accepted whether the server can run it
 * @param setup a statement to run first, or {@link #NO_SETUP}
 * @param understood false for the few that test what happens outside the known grammar
 */
public record Case(String label, boolean accepted, String setup, String sql, boolean understood) {
    public static final String NO_SETUP = "-";

    /** They have no DROP ... IF EXISTS, so the fixture cannot remove them. */
    private static final Map<String, String> CLEAN_UP = Map.of(
            "CREATE TABLESPACE ts_case", "DROP TABLESPACE ts_case",
            "CREATE RESOURCE GROUP rg_case", "DROP RESOURCE GROUP rg_case");

    private static final Pattern HEADER = Pattern.compile("\\d+ ok=(\\S+) class=(\\S+)(?: mariadb=(\\S+))?");

    /** A statement that only MySQL accepts must get the same class on MariaDB, unless that has a line of its own. */
    public static List<Case> samples(ServerKind kind) {
        List<List<String>> rows = rows("verdicts.tsv");
        return rows.stream()
                .filter(row -> suits(row.get(2), kind)
                        || rows.stream()
                                        .filter(other -> other.getLast().equals(row.getLast()))
                                        .count()
                                == 1)
                .map(row -> new Case(row.getFirst(), suits(row.get(2), kind), NO_SETUP, row.getLast(), true))
                .toList();
    }

    public static List<Case> spellings(ServerKind kind) {
        return rows("spellings.tsv").stream()
                .filter(row -> suits(row.get(2), kind) || row.get(2).equals("none"))
                .map(row -> new Case(
                        row.getFirst(),
                        suits(row.get(2), kind),
                        row.get(3),
                        row.getLast(),
                        !row.get(1).equals("NOT_UNDERSTOOD")))
                .toList();
    }

    /** Those that the server accepts. {@code server} is a name from the file's {@code ok=} lists. */
    public static List<Case> realWorld(String server) {
        List<Case> cases = new ArrayList<>();
        Stream.of(read("real-world.sql").split("(?m)^-- case ", -1)).skip(1).forEach(block -> {
            Matcher header = HEADER.matcher(block);
            if (!header.lookingAt()) {
                throw new IllegalStateException("a case with no class: " + block);
            }
            if (header.group(1).contains(server)) {
                String label = server.equals("mariadb") && header.group(3) != null ? header.group(3) : header.group(2);
                cases.add(new Case(
                        label, true, NO_SETUP, block.substring(header.end()).strip(), true));
            }
        });
        return cases;
    }

    static boolean suits(String servers, ServerKind kind) {
        return servers.equals("both") || servers.equals(kind.name().toLowerCase(Locale.ROOT));
    }

    static List<List<String>> rows(String file) {
        return read(file)
                .lines()
                .filter(line -> !line.startsWith("#"))
                .skip(1)
                .map(line -> List.of(line.split("\t", -1)))
                .toList();
    }

    static String read(String file) {
        try {
            return Files.readString(Path.of("../policy/src/test/resources/ddl", file));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** For after it has run. */
    public void cleanUp(Connection direct) throws SQLException {
        for (var leftOver : CLEAN_UP.entrySet()) {
            if (sql.startsWith(leftOver.getKey())) {
                Queries.execute(direct, leftOver.getValue());
            }
        }
    }

    /** The role matrix, stated apart from the product's own copy. */
    boolean allowedOn(String role) {
        return switch (label) {
            case "replicable" -> !role.equals("secondary");
            case "nonreplicable" -> role.equals("unset");
            default -> true;
        };
    }
}
