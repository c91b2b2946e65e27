package io.bdrproxy.replicator.verify;

import io.bdrproxy.cluster.service.Queries;
import io.bdrproxy.policy.ddl.ObjectName;
import io.bdrproxy.replicator.Stop;
import io.bdrproxy.replicator.table.Table;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Compares the rows of one table after another. */
final class TableComparison {
    private static final int TRIES = 3;
    private static final int WORTH_AN_ESTIMATE = 100_000;

    private final Parties parties;
    private final Options options;
    private final @Nullable Repair repair;
    private final Consumer<News> news;
    private long rows;
    private long estimate;

    TableComparison(Parties parties, Options options, @Nullable Repair repair, Consumer<News> news) {
        this.parties = parties;
        this.options = options;
        this.repair = repair;
        this.news = news;
    }

    /**
     * DDL may cut a try short. The news to begin with is told for each.
     *
     * @param halted the links that have stopped at a write to the table
     */
    void compare(News.Begun begun, List<Lane> halted) {
        ObjectName name = begun.table();
        for (int left = TRIES - 1; true; left--) {
            news.accept(begun);
            rows = 0;
            estimate = -1;
            try {
                if (left < TRIES - 1) {
                    awaitDdl(name);
                }
                if (tryOnce(name, halted, left == TRIES - 1)) {
                    break;
                }
            } catch (SQLException | Stop failure) {
                if (left == 0) {
                    news.accept(new News.UndecidedRows(name, "", Parties.describe(failure)));
                    break;
                }
            }
        }
        news.accept(new News.Ended(name, rows));
    }

    private void awaitDdl(ObjectName name) throws SQLException, Stop {
        new Schemas(parties, options.patience()).compare(Tail.only(List.of(name)), toldAlready -> {});
        parties.all().forEach(site -> site.tables().forget());
    }

    /** Returns false if the definitions differ at the first try. */
    private boolean tryOnce(ObjectName name, List<Lane> halted, boolean first) throws SQLException, Stop {
        Map<Party, Table> tables = new LinkedHashMap<>();
        List<String> lacking = new ArrayList<>();
        for (Party site : parties.sharing(filter -> filter.carriesRows(name))) {
            site.tables()
                    .find(name)
                    .filter(table -> !table.columns().isEmpty())
                    .ifPresentOrElse(table -> tables.put(site, table), () -> lacking.add(site.site()));
        }
        if (tables.isEmpty()) {
            return true;
        }
        var shape = new Shape(name, tables);
        if (first && !(lacking.isEmpty() && shape.leftOut().isEmpty())) {
            return false;
        }
        if (!lacking.isEmpty()) {
            news.accept(new News.UndecidedRows(name, "", "there is no such table at " + String.join(", ", lacking)));
        }
        if (!shape.leftOut().isEmpty()) {
            news.accept(new News.UndecidedRows(
                    name,
                    "",
                    "columns that the sites define differently are not compared: "
                            + String.join(", ", shape.leftOut())));
        }
        if (tables.size() > 1 && !shape.compared().isEmpty()) {
            compareRows(shape, halted);
        }
        return true;
    }

    private void compareRows(Shape shape, List<Lane> halted) throws SQLException, Stop {
        var suspects = new Suspects(parties, shape, options.patience(), news, differences -> {
            if (repair != null) {
                repair.mend(shape, differences);
            }
        });
        for (Lane lane : halted) {
            if (shape.sites().contains(lane.target())) {
                suspects.addStoppedAt(lane);
            }
        }
        new Scan(shape, options.connections(), suspects::add, more -> advance(shape, more)).run();
        suspects.decide();
    }

    private void advance(Shape shape, long more) throws SQLException {
        rows += more;
        if (estimate < 0 && rows > WORTH_AN_ESTIMATE) {
            ObjectName name = shape.model().name();
            estimate = Queries.list(
                            shape.sites().getFirst().connection(),
                            "SELECT MAX(TABLE_ROWS) FROM information_schema.TABLES WHERE TABLE_SCHEMA = ? AND TABLE_NAME = ?",
                            row -> row.getLong(1),
                            name.schema(),
                            name.name())
                    .getFirst();
        }
        news.accept(new News.Scanned(rows, Math.max(0, estimate)));
    }
}
