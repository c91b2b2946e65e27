package io.bdrproxy.replicator.verify;

import static java.util.Objects.requireNonNull;

import io.bdrproxy.replicator.Stop;
import io.bdrproxy.replicator.value.Row;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a repair does to one row at one site.
 *
 * @param rewinds set if the row is to be as a link expects it, which then brings it up to date
 * @param overrules the site whose writes to the row are dropped, if they have not arrived everywhere
 */
record Mend(
        Party site,
        Suspect row,
        Reading found,
        Reading wanted,
        Verdict.@Nullable Block rewinds,
        @Nullable Party overrules) {
    /** @throws Stop which says why the row cannot be repaired */
    static List<Mend> plan(Shape shape, Verdict.Different difference, Party right) throws Stop {
        if (!difference.readings().containsKey(right)) {
            throw new Stop("the table is not compared at " + right);
        }
        List<Mend> mends = new ArrayList<>();
        for (Verdict.Block block : difference.blocks()) {
            Lane lane = block.lane();
            if (lane.target().equals(right)) {
                return overrule(shape, difference, block, right);
            }
            if (!shape.isKeyed()) {
                requireUniform(shape);
            }
            mends.add(new Mend(
                    lane.target(),
                    difference.row(),
                    requireNonNull(difference.readings().get(lane.target())),
                    block.expected(),
                    block,
                    null));
        }
        return difference.blocks().isEmpty() ? copies(shape, difference, right, null) : mends;
    }

    private static List<Mend> overrule(Shape shape, Verdict.Different difference, Verdict.Block block, Party right)
            throws Stop {
        Party writer = block.lane().source();
        if (!shape.isKeyed()
                || block.writes().moves()
                || difference.writers() > 1
                || !difference.readings().containsKey(writer)) {
            throw new Stop(right + " has yet to get a write to it by " + writer
                    + ", which cannot be dropped by itself. Repair from " + writer
                    + ", or SKIP that transaction when the link stops at it, and repair again");
        }
        return copies(shape, difference, right, writer);
    }

    private static List<Mend> copies(Shape shape, Verdict.Different difference, Party right, @Nullable Party overruled)
            throws Stop {
        requireUniform(shape);
        Reading truth = requireNonNull(difference.readings().get(right));
        return difference.readings().entrySet().stream()
                .filter(site -> overruled != null || !site.getValue().same(truth, shape))
                .map(site -> new Mend(site.getKey(), difference.row(), site.getValue(), truth, null, overruled))
                .toList();
    }

    private static void requireUniform(Shape shape) throws Stop {
        if (!shape.isUniform()) {
            throw new Stop("the table's columns or key differ between the sites; make them equal first");
        }
    }

    /** Whether this is the site whose writes are dropped, and which must therefore be repaired first. */
    boolean isAtWriter() {
        return site.equals(overrules);
    }

    /** Whether it writes the right site's values. */
    boolean copiesRow(Shape shape) {
        return rewinds == null && wanted.copies() >= found.copies() && !found.same(wanted, shape);
    }

    long bytes() {
        Row whole = rewinds == null ? null : rewinds.writes().whole();
        return found.bytes() + Math.max(wanted.bytes(), whole == null ? 0 : whole.bytes());
    }

    static String action(Reading found, Reading wanted, Shape shape) {
        if (found.copies() != wanted.copies()) {
            return found.copies() < wanted.copies() ? "insert" : "delete";
        }
        return found.same(wanted, shape) ? "keep" : "update";
    }

    News describe(Shape shape) {
        String remark = "";
        if (rewinds != null) {
            remark = "as " + rewinds.lane().name() + " expects it, which then brings it up to date";
        } else if (overrules != null && !isAtWriter()) {
            remark = "and drop the writes to it that have yet to come from " + overrules;
        }
        return new News.Planned(
                site.site(),
                action(found, wanted, shape),
                shape.name(),
                shape.describeKey(row.image()),
                Math.max(1, Math.abs(found.copies() - wanted.copies())),
                remark);
    }
}
