package io.bdrproxy.plugins.rewrite;

import io.bdrproxy.plugin.Answer;
import io.bdrproxy.plugin.DdlResult;
import io.bdrproxy.plugin.Failure;
import io.bdrproxy.plugin.LinkPlugin;
import io.bdrproxy.plugin.Setup;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;

/** Answers a refused MODIFY or CHANGE with statements that add a column, copy the values, drop and rename. */
public final class ColumnRewrite implements LinkPlugin {
    private static final Set<Integer> REFUSALS = Set.of(1845, 1846, 8200);
    private static final int UNKNOWN_ERROR = 1105;
    private static final String CHUNK_ROWS = "chunk_rows";

    private int chunkRows = 10_000;
    private OtherWriters writers = new OtherWriters("", "");

    @Override
    public String name() {
        return "column-rewrite";
    }

    @Override
    public void init(Setup setup) {
        writers = new OtherWriters(setup.site(), setup.source());
        setup.config().forEach((key, value) -> {
            if (!key.equals(CHUNK_ROWS)) {
                throw new IllegalArgumentException(key + " is unknown: the only setting is " + CHUNK_ROWS);
            }
            if (!value.matches("[1-9]\\d{0,8}")) {
                throw new IllegalArgumentException(
                        CHUNK_ROWS + " must be a number from 1 to 999999999, not '" + value + "'");
            }
            chunkRows = Integer.parseInt(value);
        });
    }

    @Override
    public Answer onDdl(DdlResult result) throws SQLException {
        if (result.failure().filter(ColumnRewrite::isRefusal).isEmpty()) {
            return Answer.notMine();
        }
        try {
            Optional<Alteration> alteration =
                    Alteration.read(Words.of(result.statement(), result.sqlMode()), result.schema());
            if (alteration.isEmpty()) {
                return Answer.notMine();
            }
            try (Connection connection = result.target().connect()) {
                var target = new Target(connection, result.sqlMode());
                var table = Table.read(
                        target, alteration.get().schema(), alteration.get().table());
                writers.requireNone(target, table);
                return Answer.replace(
                        new Rewrite(target, table, alteration.get(), SourceRules.of(result)).statements(chunkRows));
            }
        } catch (Unsafe unsafe) {
            return Answer.decline(unsafe.getMessage() + ". Nothing has been changed");
        }
    }

    private static boolean isRefusal(Failure failure) {
        return REFUSALS.contains(failure.code())
                || (failure.code() == UNKNOWN_ERROR
                        && failure.message().toLowerCase(Locale.ROOT).contains("unsupported modify column"));
    }
}
