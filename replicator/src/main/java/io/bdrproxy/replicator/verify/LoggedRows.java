package io.bdrproxy.replicator.verify;

import static java.util.Objects.requireNonNull;

import io.bdrproxy.replicator.Stop;
import io.bdrproxy.replicator.binlog.Rows;
import io.bdrproxy.replicator.table.Mapping;
import io.bdrproxy.replicator.table.RowKey;
import io.bdrproxy.replicator.table.Table;
import io.bdrproxy.replicator.value.Change;
import io.bdrproxy.replicator.value.Decoded;
import io.bdrproxy.replicator.value.Decoder;
import io.bdrproxy.replicator.value.Row;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads one table's changes from a source's log, as the target of a link would take them. */
final class LoggedRows {
    /**
     * One side of a change.
     *
     * @param before the row under that identity before the change, in the target's columns; null if there was none
     * @param added 1 if the change made such a row, -1 if it removed one
     * @param moves whether the change gave the row another identity
     * @param exact false if only the key could be read
     */
    record Touch(RowKey key, Row image, @Nullable Row before, int added, boolean moves, boolean exact) {}

    private final Shape shape;
    private final Party target;
    private final Decoder decoder = new Decoder();

    LoggedRows(Shape shape, Party target) {
        this.shape = shape;
        this.target = target;
    }

    /** @throws Stop if it cannot be told which rows they are */
    List<Touch> read(Rows rows) throws SQLException, Stop {
        Decoded decoded = decoder.decode(rows);
        Table table = shape.at(target);
        try {
            decoded.requireWhole();
            return touches(decoded, whole(decoded, table), true);
        } catch (Stop unfit) {
            Mapping keys = Mapping.ofKey(decoded.layout(), table)
                    .filter(any -> shape.isKeyed())
                    .orElseThrow(() -> unfit);
            return touches(decoded, keys, false);
        }
    }

    private static Mapping whole(Decoded decoded, Table table) throws SQLException, Stop {
        return Mapping.of(decoded.layout(), table, column -> Row.ABSENT);
    }

    private List<Touch> touches(Decoded decoded, Mapping mapping, boolean exact) throws SQLException, Stop {
        List<Change> changes = new ArrayList<>();
        List<Row> images = new ArrayList<>();
        for (Change logged : decoded.changes()) {
            Change change = mapping.map(logged);
            changes.add(change);
            Stream.of(change.before(), change.after())
                    .filter(Objects::nonNull)
                    .forEach(row -> images.add(shape.image(target, row)));
        }
        List<RowKey> keys = shape.identities(images);
        List<Touch> touches = new ArrayList<>();
        int at = 0;
        for (Change change : changes) {
            boolean updates = change.before() != null && change.after() != null;
            boolean stays = updates && keys.get(at).equals(keys.get(at + 1));
            if (change.before() != null) {
                touches.add(new Touch(
                        keys.get(at), images.get(at), change.before(), stays ? 0 : -1, updates && !stays, exact));
                at++;
            }
            if (change.after() != null) {
                if (!stays) {
                    touches.add(new Touch(keys.get(at), images.get(at), null, 1, updates, exact));
                }
                at++;
            }
        }
        return touches;
    }

    /** Whether an update of that parent changes a value to which children refer. */
    boolean rekeys(Rows rows, Table parent) throws SQLException, Stop {
        Decoded decoded = decoder.decode(rows);
        Mapping mapping = whole(decoded, parent);
        for (Change logged : decoded.changes()) {
            Change change = mapping.map(logged);
            if (!parent.sameReferenced(requireNonNull(change.before()), requireNonNull(change.after()))) {
                return true;
            }
        }
        return false;
    }
}
