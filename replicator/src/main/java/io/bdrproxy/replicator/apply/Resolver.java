package io.bdrproxy.replicator.apply;

import static java.util.Objects.requireNonNull;

import io.bdrproxy.replicator.LinkSettings;
import io.bdrproxy.replicator.conflict.Latest;
import io.bdrproxy.replicator.conflict.LocalWrites;
import io.bdrproxy.replicator.conflict.Standing;
import io.bdrproxy.replicator.conflict.VersionList;
import io.bdrproxy.replicator.conflict.VersionMap;
import io.bdrproxy.replicator.table.Column;
import io.bdrproxy.replicator.table.RowKey;
import io.bdrproxy.replicator.table.Table;
import io.bdrproxy.replicator.value.Kind;
import io.bdrproxy.replicator.value.Layout;
import io.bdrproxy.replicator.value.Respelling;
import io.bdrproxy.replicator.value.Row;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Decides what becomes of each change to rows that are locked, and plans the writes. It does no I/O. */
final class Resolver {
    /** Which of a change's images took effect. They differ only where a change of key met other writes. */
    record Applied(boolean before, boolean after) {
        static final Applied ALL = new Applied(true, true);
        static final Applied NONE = new Applied(false, false);
    }

    private record Meeting(RowKey key, long clock) {}

    private final LinkSettings settings;
    private final LocalWrites local;
    private final VersionMap won;
    private final VersionList versions;
    private final Plan plan;
    private final Map<Meeting, Conflict> conflicts = new LinkedHashMap<>();

    /** @param won the rows that the open transaction has won, which the target's log does not show yet */
    Resolver(LinkSettings settings, LocalWrites local, VersionMap won, VersionList versions, Plan plan) {
        this.plan = plan;
        this.settings = settings;
        this.local = local;
        this.won = won;
        this.versions = versions;
    }

    Collection<Conflict> conflicts() {
        return conflicts.values();
    }

    /** Takes the slots of the two images, none if the table has no key, and says what is applied. */
    Applied resolve(Item item, @Nullable Slot from, @Nullable Slot to) throws Halt {
        Row before = item.change().before();
        Row after = item.change().after();
        if (from != null && to != null && !from.equals(to)) {
            return move(item, from, to, requireNonNull(before), requireNonNull(after));
        }
        if (from != null || to != null) {
            return settle(item, from == null ? requireNonNull(to) : from, before, after) ? Applied.ALL : Applied.NONE;
        }
        plan.append(item.table(), item.change(), item.event().checksForeignKeys());
        return Applied.ALL;
    }

    private Applied move(Item item, Slot from, Slot to, Row before, Row after) throws Halt {
        if (standing(item, latest(from)) == Standing.FOLLOWS && standing(item, latest(to)) == Standing.FOLLOWS) {
            requireExpected(item, from, before, after);
            requireExpected(item, to, null, after);
            plan.move(from, to, after, item.event().checksForeignKeys());
            versions.accept(from.key, item.version(), false);
            vacate(item, from);
            versions.accept(to.key, item.version(), true);
            return Applied.ALL;
        }
        if (item.table().cascades()) {
            throw cascaded(item, before);
        }
        return new Applied(settle(item, from, before, null), settle(item, to, null, after));
    }

    private boolean settle(Item item, Slot slot, @Nullable Row before, @Nullable Row after) throws Halt {
        Latest latest = latest(slot);
        Standing standing = standing(item, latest);
        if (standing == Standing.FOLLOWS) {
            requireExpected(item, slot, before, after);
        } else {
            meet(item, slot, before, after, requireNonNull(latest), standing == Standing.WINS);
            if (standing == Standing.LOSES) {
                return false;
            }
            won.put(slot.key, item.version(), false);
        }
        plan.set(slot, after, item.event().checksForeignKeys());
        versions.accept(slot.key, item.version(), before == null);
        if (after == null) {
            vacate(item, slot);
        }
        return true;
    }

    private void vacate(Item item, Slot slot) {
        if (item.table().cascades() && item.event().checksForeignKeys()) {
            versions.accept(slot.key.vacated(), item.version(), false);
        }
    }

    private @Nullable Latest latest(Slot slot) {
        Latest latest = local.latest(slot.key);
        return latest == null ? null : Objects.requireNonNullElse(won.get(slot.key), latest);
    }

    private static Standing standing(Item item, @Nullable Latest latest) {
        return Standing.of(item.version(), item.step().after(), latest);
    }

    /** Puts the loser on record, unless no rule can choose one. */
    private void meet(Item item, Slot slot, @Nullable Row before, @Nullable Row after, Latest latest, boolean wins)
            throws Halt {
        Table table = item.table();
        Row here = slot.row;
        var meeting = new Meeting(slot.key, item.version().clock());
        if (here == null ? after == null : after != null && table.same(here, after)) {
            conflicts.remove(meeting);
            return;
        }
        Row any = after != null ? after : requireNonNull(before);
        if (table.cascades() && (here == null || after == null || !table.sameReferenced(here, after))) {
            throw cascaded(item, any);
        }
        boolean insertedHere = here != null && latest.isNewTo(item.step().after());
        String rival = latest.version().site();
        if (before == null
                && insertedHere
                && table.hasIntegerId()
                && !settings.lastWriterWins().carries(table.name())) {
            throw halt(
                    item,
                    any,
                    "was inserted with different values at " + settings.site() + " and at " + rival
                            + ". These may be two rows that were given one id, so neither replaces the other. Give one of them"
                            + " another id, or list the table under last_writer_wins");
        }
        String theirs = before == null ? "insert" : after == null ? "delete" : "update";
        String ours = here == null ? "delete" : insertedHere ? "insert" : "update";
        Row losing = wins ? here : after;
        conflicts.put(
                meeting,
                new Conflict(
                        item.step().gtid(),
                        table.name(),
                        table.describeKey(any),
                        wins ? theirs + "-" + ours : ours + "-" + theirs,
                        wins ? settings.site() : rival,
                        wins ? rival : settings.site(),
                        losing == null ? null : table.describe(losing)));
    }

    private void requireExpected(Item item, Slot slot, @Nullable Row before, @Nullable Row after) throws Halt {
        Table table = item.table();
        Row here = slot.row;
        String cascade = table.isCascadedInto() ? ", or a foreign key has cascaded into it here" : "";
        String drifted = ", and no write that crossed this one explains it. The sites have drifted" + cascade;
        if (before == null) {
            if (here != null) {
                throw halt(item, here, "is new at " + settings.site() + " but is here already" + drifted);
            }
        } else if (here == null) {
            // The log does not show what a cascade deleted, nor a row that it only gave another key.
            if (after != null || !table.isCascadedInto() || table.keyFollowsParent()) {
                throw halt(item, before, "was changed at " + settings.site() + " but is missing here" + drifted);
            }
        } else if (!table.same(here, before) && !(after == null && metOwnCascade(table, here, before))) {
            List<String> differences = table.differences(here, before).stream()
                    .filter(column -> !isSameDocument(item, column, here, before))
                    .map(Column::name)
                    .toList();
            if (!differences.isEmpty()) {
                throw halt(
                        item,
                        before,
                        "differs here, in " + String.join(", ", differences) + ", from the row that " + settings.site()
                                + " changed" + drifted);
            }
        }
    }

    /** Where only one site's column is JSON, a dump or DDL has had that server respell the other's text. */
    private static boolean isSameDocument(Item item, Column column, Row here, Row before) {
        Layout source = item.event().layout();
        int index = source.indexOf(column.name());
        byte[] ours = here.get(column.index());
        byte[] theirs = before.get(column.index());
        return index >= 0
                && (source.fields().get(index).type().kind() == Kind.JSON)
                        != (column.type().kind() == Kind.JSON)
                && ours != null
                && theirs != null
                && Respelling.explains(ours, theirs);
    }

    /** MySQL 9.6 logs a delete as the row was before a cycle of foreign keys set its own reference to NULL. */
    private static boolean metOwnCascade(Table table, Row here, Row before) {
        return table.cascades() && table.isCascadedInto() && table.sameButForReferences(here, before);
    }

    private Halt cascaded(Item item, Row row) {
        return halt(
                item,
                row,
                "was written at two sites at once, and one of them deleted it or changed its key. Foreign"
                        + " keys cascade from it, so no rule can restore its children");
    }

    static Halt halt(Item item, Row row, String what) {
        return new Halt(
                item.step().gtid(),
                "the row " + item.table().describeKey(row) + " of "
                        + item.table().name() + " " + what,
                null,
                new Halt.Culprit(item.index(), item.event().layout(), item.logged()));
    }
}
