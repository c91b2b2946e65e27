package io.bdrproxy.it.verify;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import io.bdrproxy.it.harness.Command;
import io.bdrproxy.it.harness.MeshSite;
import io.bdrproxy.it.harness.Result;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** One run of {@code bdr-proxy verify}, with a site's own settings. */
public record VerifyRun(Result result) {
    public static Command command(MeshSite site, Path directory, String... options) {
        return Command.bdrProxy(
                        "verify",
                        "--config",
                        site.configuration().writeTo(directory).toString())
                .arguments(options)
                .timeout(Duration.ofMinutes(5));
    }

    static VerifyRun of(MeshSite site, Path directory, String... options) {
        return new VerifyRun(command(site, directory, options).run());
    }

    /** Makes the other sites' rows in a schema those of this site. */
    public static void repairFrom(MeshSite site, Path directory, String schema) {
        command(site, directory, "--tables", schema, "--rows-only", "--repair-from", site.name(), "--apply")
                .run()
                .success();
    }

    /** Runs statements at one site only, as drift comes about. */
    public static void unlogged(MeshSite site, String schema, String... statements) throws SQLException {
        site.direct()
                .in(schema)
                .execute(Stream.concat(Stream.of("SET sql_log_bin = 0, foreign_key_checks = 0"), Stream.of(statements))
                        .toArray(String[]::new));
    }

    /** A table {@code n} of the numbers from 1 on. */
    public static String numbers(int count) {
        String digit =
                "(SELECT 0 d UNION SELECT 1 UNION SELECT 2 UNION SELECT 3 UNION SELECT 4 UNION SELECT 5 UNION SELECT 6 UNION SELECT 7 UNION SELECT 8 UNION SELECT 9)";
        int digits = String.valueOf(count - 1).length();
        return "(SELECT n FROM (SELECT 1"
                + IntStream.range(0, digits)
                        .mapToObj(i -> " + d" + i + ".d * 1" + "0".repeat(i))
                        .collect(joining()) + " AS n FROM "
                + IntStream.range(0, digits).mapToObj(i -> digit + " d" + i).collect(joining(", "))
                + ") every WHERE n <= " + count + ") n";
    }

    VerifyRun exits(int code) {
        assertThat(result.exitCode())
                .as("the exit code, after:%n%s%n%s", result.out(), result.err())
                .isEqualTo(code);
        return this;
    }

    /** Those of one kind, without that word. */
    List<String> lines(String kind) {
        return result.out()
                .lines()
                .filter(line -> line.startsWith(kind + ": "))
                .map(line -> line.substring(kind.length() + 2))
                .toList();
    }

    /** The same, with the schema's name left out. */
    List<String> lines(String kind, String schema) {
        return lines(kind).stream().map(line -> line.replace(schema + ".", "")).toList();
    }

    JsonObject json() {
        return JsonParser.parseString(result.out()).getAsJsonObject();
    }
}
