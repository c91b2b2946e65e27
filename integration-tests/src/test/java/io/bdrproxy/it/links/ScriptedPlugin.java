package io.bdrproxy.it.links;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import io.bdrproxy.plugin.Answer;
import io.bdrproxy.plugin.DdlResult;
import io.bdrproxy.plugin.Failure;
import io.bdrproxy.plugin.LinkPlugin;
import io.bdrproxy.plugin.Origin;
import io.bdrproxy.plugin.RowChange;
import io.bdrproxy.plugin.RowsResult;
import io.bdrproxy.plugin.Setup;
import io.bdrproxy.plugin.TargetDatabase;
import java.io.FileOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.HexFormat;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;

/**
 * Writes what it hears to a file, with tabs between the fields, and does what another file says. It runs in the link's
 * process, from a jar.
 */
public final class ScriptedPlugin implements LinkPlugin {
    private String files;

    @Override
    public String name() {
        return "scripted";
    }

    @Override
    public void init(Setup setup) throws Exception {
        files = setup.config().get("files");
        if (files == null) {
            throw new IllegalArgumentException("files must be given");
        }
        Object library =
                Class.forName("org.slf4j.LoggerFactory").getField("VERSION").get(null);
        boolean seesOurs =
                Thread.currentThread().getContextClassLoader().getResource("io/netty/buffer/ByteBuf.class") != null;
        note("init", setup.source(), setup.site(), library, seesOurs);
        System.getLogger("scripted").log(System.Logger.Level.WARNING, "A line from a plugin");
    }

    @Override
    public Answer onDdl(DdlResult result) throws Exception {
        if (result.failure().isPresent()) {
            return answer(result.failure().get(), result.statement(), result.target());
        }
        obey();
        note("ddl", result.origin().id(), result.schema(), result.statement(), result.replacedBy());
        return Answer.skip();
    }

    @Override
    public Answer onRows(RowsResult result) throws Exception {
        if (result.failure().isPresent()) {
            return answer(
                    result.failure().get(),
                    result.changes().stream()
                            .map(change -> show(change.after()))
                            .toList(),
                    result.target());
        }
        obey();
        StringBuilder lines = new StringBuilder(line("result", result.changes().size(), query(result.target())));
        for (RowChange change : result.changes()) {
            Origin origin = change.origin();
            lines.append(line(
                    "row",
                    change.table().schema(),
                    change.id(),
                    show(change.before()),
                    show(change.after()),
                    origin.site(),
                    origin.position(),
                    origin.committedAt()));
        }
        append(lines);
        return Answer.skip();
    }

    @Override
    public void close() throws IOException {
        note("close");
    }

    private void obey() throws Exception {
        String order = script("applied");
        if (!order.isEmpty()) {
            note(order);
        }
        if (order.equals("throw")) {
            throw new IllegalStateException("as scripted");
        }
        // It is deaf to interrupts, as the worst of plugins would be.
        while (script("applied").equals("hang")) {
            Thread.interrupted();
            LockSupport.parkNanos(10_000_000);
        }
    }

    private Answer answer(Failure failure, Object subject, TargetDatabase target) throws IOException {
        note(
                "failure",
                failure.code(),
                failure.attempt(),
                subject,
                failure.conflict().map(change -> show(change.after())).orElse(""),
                query(target),
                failure.message());
        String answer = script("failed");
        return switch (answer) {
            case "" -> Answer.notMine();
            case "skip" -> Answer.skip();
            case "retry" -> Answer.retry();
            case "throw" -> throw new NoClassDefFoundError("as scripted");
            default -> Answer.replace(answer.lines().toList());
        };
    }

    private String query(TargetDatabase target) throws IOException {
        String query = script("query");
        if (query.isEmpty()) {
            return "";
        }
        try (Statement statement = target.connect().createStatement();
                ResultSet rows = statement.executeQuery(query)) {
            return rows.next() ? rows.getString(1) : "";
        } catch (SQLException failure) {
            return "error " + failure.getErrorCode();
        }
    }

    private static String show(List<Object> row) {
        return row == null
                ? "none"
                : row.stream()
                        .map(value -> value == null
                                ? "null"
                                : value instanceof byte[] bytes
                                        ? HexFormat.of().formatHex(bytes, 0, Math.min(bytes.length, 32))
                                        : value.getClass().getSimpleName() + ":" + value)
                        .collect(joining(" "));
    }

    private String script(String name) throws IOException {
        try {
            return Files.readString(Path.of(files + "." + name));
        } catch (NoSuchFileException unscripted) {
            return "";
        }
    }

    private void note(Object... fields) throws IOException {
        append(line(fields));
    }

    private static String line(Object... fields) {
        return Stream.of(fields).map(String::valueOf).collect(joining("\t")).replace('\n', ' ') + "\n";
    }

    private void append(CharSequence lines) throws IOException {
        try (var log = new FileOutputStream(files + ".log", true)) {
            log.write(lines.toString().getBytes(UTF_8));
        }
    }
}
