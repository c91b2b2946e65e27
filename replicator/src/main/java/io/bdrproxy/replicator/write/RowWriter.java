package io.bdrproxy.replicator.write;

import static java.util.Objects.requireNonNull;

import io.bdrproxy.replicator.Stop;
import io.bdrproxy.replicator.table.Column;
import io.bdrproxy.replicator.table.Reference;
import io.bdrproxy.replicator.table.Table;
import io.bdrproxy.replicator.value.Change;
import io.bdrproxy.replicator.value.Row;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiPredicate;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Queues reads and writes of rows on a pipe, many to a statement and in the order given. A table whose triggers would
 * fire is written through BINLOG, in the same transaction; so are many rows of others, if {@link #preferSpeed} allows.
 */
public final class RowWriter {
    private static final int LONGEST_DESCRIPTION = 500;

    private final Pipe pipe;
    private final Statements statements;
    private final Replay replay;
    private final Sweep sweep;
    private boolean prefersSpeed;
    private boolean checksForeignKeys = true;
    private boolean sessionAgrees = true;

    /** The pipe's session must not be in a transaction. */
    public RowWriter(Pipe pipe, String serviceUser) throws SQLException {
        this.pipe = pipe;
        statements = new Statements(pipe);
        replay = new Replay(pipe, serviceUser);
        sweep = new Sweep(pipe, statements);
    }

    /** The faster ways have the same effect, but may fail where statements would not, and explain a failure less well. */
    public void preferSpeed(boolean on) {
        prefersSpeed = on;
    }

    /** Locks the rows that have these keys, or the gaps where they would be. Whole rows are reported, in any order and in several calls. */
    public void lock(Table table, List<Row> keys, Consumer<List<Row>> found) throws SQLException, Stop {
        statements.lock(table, keys, found);
    }

    /** For an integer id: locks the one gap that holds all these keys, if there is such a gap. It does not wait to be flushed. */
    public boolean lockIfVacant(Table table, List<Row> keys) throws SQLException, Stop {
        return statements.lockIfVacant(table, keys);
    }

    /** Reads the rows to which these children refer, at once. */
    public List<Row> parentsOf(Table parent, Reference reference, List<Row> children) throws SQLException, Stop {
        return statements.parentsOf(parent, reference, children);
    }

    public void insert(Table table, List<Row> rows) throws SQLException, Stop {
        if (!replayed(table, rows.stream().map(row -> new Change(null, row)).toList())) {
            statements.insert(table, rows);
        }
    }

    /** For rows that exist and are locked, and whose unique keys cannot clash. The image before is the target's present row. */
    public void overwrite(Table table, List<Change> changes) throws SQLException, Stop {
        if (replayed(table, changes)) {
            return;
        }
        if (table.hasKey() && table.keyColumns().stream().noneMatch(column -> column.is(Column.Trait.GENERATED))) {
            for (List<Change> run : runs(changes)) {
                statements.overwrite(table, run);
            }
        } else {
            for (Change change : changes) {
                statements.update(table, change);
            }
        }
    }

    /** One after another. Each may change the key, and cascade. With no key, it changes one row that equals the image before byte for byte. */
    public void update(Table table, List<Change> changes) throws SQLException, Stop {
        if (!replayed(table, changes)) {
            for (Change change : changes) {
                statements.update(table, change);
            }
        }
    }

    /** Changes of all kinds to a table that has no index. Only the rows that it ends with are those of the given order. */
    public void rewrite(Table table, List<Change> changes) throws SQLException, Stop {
        if (prefersSpeed && !table.firesTriggers() && Sweep.suits(table, changes)) {
            sweep.write(table, changes);
            return;
        }
        for (List<Change> run : runs(
                changes,
                (a, b) -> (a.before() == null) == (b.before() == null) && (a.after() == null) == (b.after() == null))) {
            if (run.getFirst().before() == null) {
                insert(
                        table,
                        run.stream()
                                .map(change -> requireNonNull(change.after()))
                                .toList());
            } else if (run.getFirst().after() == null) {
                delete(
                        table,
                        run.stream()
                                .map(change -> requireNonNull(change.before()))
                                .toList());
            } else {
                update(table, run);
            }
        }
    }

    public void delete(Table table, List<Row> rows) throws SQLException, Stop {
        if (!replayed(table, rows.stream().map(row -> new Change(row, null)).toList())) {
            statements.delete(table, rows);
        }
    }

    /** For the writes that follow. */
    public void checkForeignKeys(boolean on) throws SQLException, Stop {
        sessionAgrees &= on == checksForeignKeys;
        checksForeignKeys = on;
        agree();
    }

    /** For after a rollback or {@link Pipe#reset}: the session is not trusted, and foreign keys are checked again. */
    public void forget() {
        checksForeignKeys = true;
        sessionAgrees = false;
    }

    private void agree() throws SQLException, Stop {
        if (!sessionAgrees) {
            pipe.add("SET SESSION foreign_key_checks = " + (checksForeignKeys ? 1 : 0));
            sessionAgrees = true;
        }
    }

    /** Writes changes of one kind as row events if they must be, or if that is faster, and says whether it did. */
    private boolean replayed(Table table, List<Change> changes) throws SQLException, Stop {
        agree();
        if (!table.firesTriggers() && !(prefersSpeed && replay.isFaster(table, changes))) {
            return false;
        }
        for (List<Change> run : runs(changes)) {
            replay.write(table, run, checksForeignKeys);
        }
        return true;
    }

    /** Cuts the list wherever the columns that the images lack are not those of the change before. */
    private static List<List<Change>> runs(List<Change> changes) {
        return runs(changes, (a, b) -> alike(a.before(), b.before()) && alike(a.after(), b.after()));
    }

    private static List<List<Change>> runs(List<Change> changes, BiPredicate<Change, Change> together) {
        List<List<Change>> runs = new ArrayList<>();
        for (int start = 0, end = 1; end <= changes.size(); end++) {
            if (end == changes.size() || !together.test(changes.get(start), changes.get(end))) {
                runs.add(changes.subList(start, end));
                start = end;
            }
        }
        return runs;
    }

    private static boolean alike(@Nullable Row a, @Nullable Row b) {
        for (int i = 0; a != null && b != null && i < a.size(); i++) {
            if (a.isAbsent(i) != b.isAbsent(i)) {
                return false;
            }
        }
        return true;
    }

    static Stop missing(Table table, Row row) {
        String description = table.describeKey(row);
        return new Stop(table + " has no key, and the target has no row equal to the one that the source changed: "
                + (description.length() > LONGEST_DESCRIPTION
                        ? description.substring(0, LONGEST_DESCRIPTION) + "..."
                        : description)
                + ". Put that row back, or skip the transaction");
    }
}
