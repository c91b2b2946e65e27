package io.bdrproxy.replicator.verify;

import io.bdrproxy.cluster.gtid.GtidPosition;
import io.bdrproxy.cluster.link.LinkOrders;
import io.bdrproxy.cluster.service.Queries;
import io.bdrproxy.cluster.service.ServiceAccount;
import io.bdrproxy.cluster.site.Site;
import io.bdrproxy.cluster.site.SiteException;
import io.bdrproxy.replicator.Failures;
import io.bdrproxy.replicator.Stop;
import io.bdrproxy.replicator.Waiting;
import io.bdrproxy.replicator.table.RowKey;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;

/** Plans the repair of rows that differ, tells the plan, and carries it out if that was asked for. */
final class Repair implements AutoCloseable {
    private static final int GROUP_ROWS = 250;
    private static final long GROUP_BYTES = 4 << 20;
    private static final int TRIES = 3;
    private static final Set<Integer> DENIED = Set.of(1044, 1142, 1227);

    private final Parties parties;
    private final Party right;
    private final boolean apply;
    private final Consumer<News> news;
    private final Map<Party, Mender> menders = new HashMap<>();
    private long done;
    private boolean overtaken;

    Repair(Parties parties, Party right, boolean apply, Consumer<News> news) {
        this.parties = parties;
        this.right = right;
        this.apply = apply;
        this.news = news;
    }

    void mend(Shape shape, List<Verdict.Different> differences) throws SQLException, Stop {
        List<Mend> plan = new ArrayList<>();
        for (Verdict.Different difference : differences) {
            try {
                plan.addAll(Mend.plan(shape, difference, right));
            } catch (Stop impossible) {
                news.accept(new News.NotRepaired(
                        shape.name(), shape.describeKey(difference.row().image()), Parties.describe(impossible)));
            }
        }
        refuseTypedDocuments(shape, plan);
        // Rows that go may free a unique value for others.
        plan.sort(Comparator.comparingLong(
                mend -> mend.wanted().copies() - mend.found().copies()));
        plan.forEach(mend -> news.accept(mend.describe(shape)));
        if (apply) {
            Map<RowKey, GtidPosition> overruledUpTo = new HashMap<>();
            for (boolean writers : List.of(true, false)) {
                for (Party site : shape.sites()) {
                    mendAt(
                            site,
                            shape,
                            plan.stream()
                                    .filter(mend -> mend.site().equals(site) && mend.isAtWriter() == writers)
                                    .toList(),
                            overruledUpTo);
                }
            }
        }
    }

    /** A row that is put back for a link comes from the log, which has the types. */
    private void refuseTypedDocuments(Shape shape, List<Mend> plan) throws SQLException, Stop {
        Map<RowKey, Suspect> copied = new LinkedHashMap<>();
        Map<RowKey, Reading> wanted = new HashMap<>();
        for (Mend mend : plan) {
            if (mend.copiesRow(shape)) {
                copied.put(mend.row().key(), mend.row());
                wanted.put(mend.row().key(), mend.wanted());
            }
        }
        if (copied.isEmpty()) {
            return;
        }
        copied.keySet().retainAll(new Readings(shape, right, right.pipe()).withTypedDocuments(copied.values(), wanted));
        plan.removeIf(mend -> copied.containsKey(mend.row().key()));
        copied.values()
                .forEach(row -> news.accept(new News.NotRepaired(
                        shape.name(),
                        shape.describeKey(row.image()),
                        "its JSON holds a DECIMAL, a date, a time or bytes, whose type only the binlog can give. Change the row at "
                                + right + ", and repair again when the link has stopped at that")));
    }

    private void mendAt(Party site, Shape shape, List<Mend> mends, Map<RowKey, GtidPosition> overruledUpTo) {
        long before = done;
        try {
            long bytes = 0;
            for (int start = 0, end = 1; end <= mends.size(); end++) {
                bytes += mends.get(end - 1).bytes();
                if (end == mends.size() || end - start == GROUP_ROWS || bytes >= GROUP_BYTES) {
                    write(mender(site), shape, mends.subList(start, end), overruledUpTo, TRIES);
                    start = end;
                    bytes = 0;
                }
            }
        } catch (SQLException | Stop failure) {
            boolean denied = failure instanceof SQLException refusal && DENIED.contains(refusal.getErrorCode());
            news.accept(new News.NotRepaired(
                    shape.name(),
                    "",
                    "at " + site + ", " + Parties.describe(failure)
                            + (denied ? ". Grant that, or run the repair with the settings of " + site : "")));
        }
        if (done > before) {
            news.accept(new News.Repaired(site.site(), shape.name(), done - before));
        }
    }

    private Mender mender(Party site) throws SQLException, Stop {
        Mender mender = menders.get(site);
        if (mender == null) {
            mender = new Mender(site, right);
            menders.put(site, mender);
        }
        return mender;
    }

    /** A row that cannot be written is found by halving, so that the others are. */
    private void write(Mender mender, Shape shape, List<Mend> mends, Map<RowKey, GtidPosition> overruledUpTo, int tries)
            throws SQLException, Stop {
        try {
            int written = mender.write(shape, mends, overruledUpTo);
            done += written;
            overtaken |= written < mends.size();
        } catch (SQLException failure) {
            boolean contention = Failures.isContention(failure);
            if (contention && tries > 1) {
                write(mender, shape, mends, overruledUpTo, tries - 1);
            } else if (contention || Failures.isOutage(failure) || DENIED.contains(failure.getErrorCode())) {
                throw failure;
            } else if (mends.size() == 1) {
                Mend mend = mends.getFirst();
                news.accept(new News.NotRepaired(
                        shape.name(),
                        shape.describeKey(mend.row().image()),
                        "at " + mend.site() + ", " + Queries.describe(failure)));
            } else {
                write(mender, shape, mends.subList(0, mends.size() / 2), overruledUpTo, TRIES);
                write(mender, shape, mends.subList(mends.size() / 2, mends.size()), overruledUpTo, TRIES);
            }
        }
    }

    /** How many rows have been written, or freed for a link. */
    long done() {
        return done;
    }

    /** Whether a row has been left because it was written meanwhile, since this was last asked. */
    boolean takeOvertaken() {
        boolean was = overtaken;
        overtaken = false;
        return was;
    }

    /** Has each link that stopped at a transaction try again, unless it is paused. Returns whether there was one. */
    boolean resumeLinks(Duration patience) throws SQLException {
        List<Lane> resumed = new ArrayList<>();
        List<Lane> halted = parties.lanesInto(parties.all()).stream()
                .filter(lane -> lane.isHalted() && !lane.row().paused())
                .toList();
        for (Lane lane : halted) {
            Member target = lane.target().member();
            try (var account = new ServiceAccount(target.settings())) {
                account.use(target.server());
                new LinkOrders(new Site(target.site(), account)).resume(lane.origin(), "bdr-proxy verify");
                resumed.add(lane);
                news.accept(new News.Note("told " + lane.name() + " to try again"));
            } catch (SiteException failure) {
                news.accept(new News.Note("run ADMIN RESUME BDR LINK " + lane.origin() + " at " + target.site()
                        + ", since that failed from here: " + failure.getMessage()));
            }
        }
        long deadline = System.nanoTime() + patience.toNanos();
        while (System.nanoTime() - deadline < 0 && !haveSettled(resumed)) {
            Waiting.pause(Suspects.BETWEEN_LOOKS);
        }
        return !resumed.isEmpty();
    }

    /** Whether each has worked off its backlog, or is held again. */
    private boolean haveSettled(List<Lane> resumed) throws SQLException {
        return parties.lanesInto(parties.all()).stream()
                .allMatch(now -> now.isHeld()
                        || resumed.stream()
                                .noneMatch(old -> old.name().equals(now.name())
                                        && (old.position().equals(now.position())
                                                || now.row().lagMicros() > 1)));
    }

    @Override
    public void close() throws SQLException {
        for (Mender mender : menders.values()) {
            mender.close();
        }
    }
}
