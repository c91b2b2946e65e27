package io.bdrproxy.admin.lint;

import io.bdrproxy.policy.lex.ServerVersion;
import io.bdrproxy.policy.lint.Finding;
import io.bdrproxy.policy.lint.Placeholders;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintWriter;
import java.io.PushbackInputStream;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** The {@code lint} command. */
@Command(
        name = "lint",
        sortOptions = false,
        description =
                "Finds the statements of migration files that a primary would refuse, with no server. Exits with 1 if there is one.")
public final class LintCommand implements Callable<Integer> {
    private static final Pattern SERVER =
            Pattern.compile("(?i)(mysql|mariadb)(?:[-:]?(\\d{1,2})\\.(\\d{1,2})(?:\\.(\\d{1,2}))?)?");
    private static final String STANDARD_INPUT = "<stdin>";
    private static final String LATEST_PATCH = "99";

    @Parameters(
            arity = "1..*",
            paramLabel = "FILE",
            description = "A file of SQL, a folder of .sql files, or - for standard input.")
    private List<Path> files = new ArrayList<>();

    @Option(
            names = "--server",
            paramLabel = "KIND",
            description = "mysql (8.4, the default) or mariadb (10.11), or with a version, as in mariadb-11.4.")
    private String server = "mysql";

    @Option(
            names = "--baseline",
            paramLabel = "FILE",
            description = "A file or folder that only supplies the schema. May be repeated.")
    private List<Path> baseline = new ArrayList<>();

    @Option(
            names = "--after",
            paramLabel = "LAST",
            description = "Lint only what follows this Flyway version, or this Liquibase changeset (author:id).")
    private String after = "";

    @Option(names = "--placeholder", paramLabel = "NAME=VALUE", description = "The value of $${NAME}. May be repeated.")
    private Map<String, String> values = new LinkedHashMap<>();

    @Option(
            names = "--init-sql",
            paramLabel = "SQL",
            description = "What the tool runs as it connects, such as 'USE shop; SET @bdr_coordinate = 1'.")
    private String initSql = "";

    @Option(names = "--strict", description = "Also exit with 1 if a verdict needs the live schema.")
    private boolean strict;

    @Option(names = "--format", paramLabel = "FORMAT", description = "text (the default) or json.")
    private String format = "text";

    @Spec
    private CommandSpec spec = CommandSpec.create();

    @Override
    public Integer call() throws IOException {
        ServerVersion version = version();
        Report report = report(spec.commandLine().getOut());
        Report.Totals totals;
        try {
            totals = lint(version, report);
        } catch (IOException e) {
            report.abandon(String.valueOf(e.getMessage()));
            throw e;
        }
        report.finish(totals);
        return totals.count(Finding.Kind.REFUSED) > 0 || (strict && totals.count(Finding.Kind.UNDECIDED) > 0) ? 1 : 0;
    }

    private Report.Totals lint(ServerVersion version, Report report) throws IOException {
        var placeholders = new Placeholders();
        values.forEach(placeholders::define);
        Optional<List<BigInteger>> lastOld = FlywayName.version(after.replaceFirst("^V", ""));
        var linter = new Linter(version, placeholders, initSql, lastOld.isPresent() ? "" : after, report);
        var scripts = new Scripts(baseline, files);
        for (Scripts.Script script : scripts.inOrder()) {
            Path path = script.path();
            boolean old = lastOld.flatMap(last -> FlywayName.of(path).map(name -> name.isAtMost(last)))
                    .orElse(false);
            if (path.equals(Scripts.STANDARD_INPUT)) {
                linter.lint(STANDARD_INPUT, standardInput(), script.linted());
            } else {
                try (InputStream stream = Files.newInputStream(path)) {
                    linter.lint(path.toString(), stream, script.linted() && !old);
                }
            }
        }
        String name =
                (version.mariaDb() ? "MariaDB " : "MySQL ") + version.id() / 10000 + "." + version.id() / 100 % 100;
        return linter.totals(name, scripts.skipped());
    }

    /** A program that fails at the head of a pipe writes nothing, and that must not pass. */
    private static InputStream standardInput() throws IOException {
        var stream = new PushbackInputStream(System.in);
        int first = stream.read();
        if (first < 0) {
            throw new BadScript(STANDARD_INPUT, "it is empty; did the program that writes it fail?");
        }
        stream.unread(first);
        return stream;
    }

    private ServerVersion version() {
        Matcher named = SERVER.matcher(server);
        if (!named.matches()) {
            throw new ParameterException(
                    spec.commandLine(),
                    "--server must be mysql or mariadb, with a version if you like, as in mysql-8.0, but was '" + server
                            + "'");
        }
        boolean mariaDb = named.group(1).equalsIgnoreCase("mariadb");
        String series = named.group(2) != null ? named.group(2) + "." + named.group(3) : mariaDb ? "10.11" : "8.4";
        return ServerVersion.parse(
                series + "." + Objects.requireNonNullElse(named.group(4), LATEST_PATCH) + (mariaDb ? "-MariaDB" : ""));
    }

    private Report report(PrintWriter out) throws IOException {
        return switch (format.toLowerCase(Locale.ROOT)) {
            case "text" -> new TextReport(out);
            case "json" -> new JsonReport(out);
            default ->
                throw new ParameterException(
                        spec.commandLine(), "--format must be text or json, but was '" + format + "'");
        };
    }
}
