package io.bdrproxy.it.ddl;

import io.bdrproxy.it.harness.Queries;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The objects that a corpus expects.
 *
 * @param build removes whatever any case may have left, and then builds the objects; the removals come first
 * @param session what each connection runs before a case
 */
public record Fixture(String schema, List<String> build, List<String> session) {
    private static final Pattern OBJECT =
            Pattern.compile("(?:CREATE (?:TABLE|VIEW|TRIGGER|PROCEDURE|FUNCTION|EVENT)|INSERT INTO) (\\w+)[ (]");

    public static Fixture shop() {
        List<String> base = Case.read("base.sql")
                .lines()
                .filter(line -> !line.startsWith("--"))
                .toList();
        return new Fixture(
                "shop",
                base.stream().filter(line -> !line.contains("TEMPORARY")).toList(),
                List.of(base.getLast()));
    }

    public static Fixture realWorld() {
        Stream<String> objects = Case.read("real-world.sql")
                .lines()
                .filter(line -> line.startsWith("--   CREATE"))
                .map(line -> line.substring(2).strip());
        Stream<String> schema = Stream.of(
                "DROP USER IF EXISTS pc",
                "DROP DATABASE IF EXISTS s2",
                "DROP DATABASE IF EXISTS s",
                "CREATE USER pc ACCOUNT LOCK",
                "CREATE DATABASE s",
                "USE s");
        return new Fixture("s", Stream.concat(schema, objects).toList(), List.of());
    }

    public void reset(Connection direct) throws SQLException {
        Queries.execute(direct, build.toArray(String[]::new));
    }

    /** The same fixture with only the objects that this SQL names and those that they name, which is far quicker. */
    public Fixture narrowedTo(String sql) {
        Set<String> named = new HashSet<>(words(sql));
        for (String statement : build.reversed()) {
            if (statement.startsWith("CREATE") && concerns(statement, named)) {
                named.addAll(words(statement));
            }
        }
        return new Fixture(
                schema,
                build.stream().filter(statement -> concerns(statement, named)).toList(),
                session);
    }

    private static boolean concerns(String statement, Set<String> named) {
        Matcher object = OBJECT.matcher(statement);
        return !object.lookingAt() || named.contains(object.group(1));
    }

    private static List<String> words(String sql) {
        return List.of(sql.split("\\W+", -1));
    }

    public void remove(Connection direct) throws SQLException {
        Queries.execute(
                direct, build.stream().takeWhile(sql -> sql.startsWith("DROP")).toArray(String[]::new));
    }

    /** The definitions and the rows of everything that a managed statement could change. */
    List<Object> state(Connection direct) throws SQLException {
        List<Object> state = new ArrayList<>();
        for (String query : List.of(
                "SHOW DATABASES",
                "SHOW CREATE DATABASE " + schema,
                "SHOW TRIGGERS FROM " + schema,
                "SHOW PROCEDURE STATUS WHERE Db = '" + schema + "'",
                "SHOW FUNCTION STATUS WHERE Db = '" + schema + "'")) {
            state.add(Queries.rows(direct, query));
        }
        for (String table : Queries.column(direct, "SHOW TABLES FROM " + schema)) {
            state.add(Queries.rows(direct, "SHOW CREATE TABLE " + schema + "." + table));
            state.add(Queries.rows(direct, "SELECT * FROM " + schema + "." + table));
        }
        return state;
    }
}
