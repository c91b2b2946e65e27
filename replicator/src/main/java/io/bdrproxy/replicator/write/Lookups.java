package io.bdrproxy.replicator.write;

import io.bdrproxy.replicator.Stop;
import io.bdrproxy.replicator.table.Table;
import io.bdrproxy.replicator.value.Row;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Reads that take no lock, and find rows as the writes do. */
public final class Lookups {
    private final Pipe pipe;
    private final Draft draft;
    private final Conditions conditions;

    public Lookups(Pipe pipe) {
        this.pipe = pipe;
        draft = new Draft(pipe);
        conditions = new Conditions(draft);
    }

    /** What follows FROM to read a table in the order of its key. */
    public static String byKey(Table table) {
        return Conditions.byKey(table);
    }

    /** Those expressions of the rows that have these keys, in any order. */
    public List<Row> withKeys(Table table, String expressions, List<Row> keys) throws SQLException, Stop {
        List<Row> found = new ArrayList<>();
        for (int done = 0; done < keys.size(); ) {
            draft.begin(table).add("SELECT " + expressions + " FROM " + byKey(table));
            done += conditions.keys(table, keys.subList(done, keys.size()));
            draft.send(true, answered -> found.addAll(answered.rows()));
        }
        pipe.flush();
        return found;
    }

    /** The same of one row that equals this one byte for byte. */
    public Optional<Row> equalTo(Table table, String expressions, Row row) throws SQLException, Stop {
        List<Row> found = new ArrayList<>();
        draft.begin(table).add("SELECT " + expressions + " FROM " + table.name().quoted());
        conditions.whole(table, row);
        draft.send(true, answered -> found.addAll(answered.rows()));
        pipe.flush();
        return found.stream().findFirst();
    }
}
