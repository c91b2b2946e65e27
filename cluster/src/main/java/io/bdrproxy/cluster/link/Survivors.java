package io.bdrproxy.cluster.link;

import io.bdrproxy.cluster.gtid.GtidPosition;
import io.bdrproxy.cluster.site.Site;
import io.bdrproxy.cluster.site.SiteException;
import java.util.List;
import java.util.Map;

/** The sites that remain when one is removed. No link passes on a third site's writes, so they must hold the same. */
final class Survivors {
    private static final int POSITION_CHARACTERS = 90;

    private final String site;
    private final String leaver;
    private final Map<String, Holding> held;

    Survivors(String site, String leaver, Map<String, Holding> held) {
        this.site = site;
        this.leaver = leaver;
        this.held = held;
    }

    /** Asks every other site whose changes this one takes. */
    static Survivors ask(Site site, String leaver) throws SiteException {
        List<LinkRow> links = site.use(connection -> LinkRow.all(connection, site.name()));
        boolean done = links.stream().anyMatch(link -> link.source().equals(leaver) && link.removed());
        List<String> others = links.stream()
                .filter(link -> !done && link.positioned() && !link.source().equals(leaver))
                .map(LinkRow::source)
                .toList();
        return new Survivors(site.name(), leaver, new Questions(site).ask(others, leaver));
    }

    /** Compares them with this site's own link from the one that leaves. */
    void requireSame(Holding.Linked own) throws SiteException {
        for (Map.Entry<String, Holding> other : held.entrySet()) {
            switch (other.getValue()) {
                case Holding.NoLink none -> {}
                case Holding.Unknown(String why) ->
                    throw new SiteException("Nothing has changed: " + other.getKey() + " may hold other writes of "
                            + leaver + " than " + site + " does, and cannot be asked. Try again once it can, or run "
                            + forced() + " and compare the sites later with bdr-proxy verify. The cause: " + why);
                // A site that was copied after the removal has the writes from its copy.
                case Holding.Linked theirs when theirs.removed() && own.clock() == 0 -> {}
                case Holding.Linked theirs -> {
                    requireAll(other.getKey(), theirs, site, own);
                    requireAll(site, own, other.getKey(), theirs);
                }
            }
        }
    }

    private void requireAll(String ahead, Holding.Linked more, String behind, Holding.Linked less)
            throws SiteException {
        if (less.clock() < more.applied()) {
            throw new SiteException("Nothing has changed: " + ahead + " holds writes of " + leaver + " that " + behind
                    + " lacks" + gap(more, less) + ", and no link passes them on. If " + leaver
                    + " can still be read, let the link from it at " + behind + " catch up. If it is lost, run "
                    + forced() + " at each site, then rebuild " + behind + " from " + ahead
                    + ", or copy the rows that bdr-proxy verify names.");
        }
    }

    private static String gap(Holding.Linked more, Holding.Linked less) {
        if (more.position().isEmpty() || less.position().isEmpty()) {
            return "";
        }
        GtidPosition lacked = GtidPosition.parse(more.position()).without(GtidPosition.parse(less.position()));
        String text = lacked.domains().isEmpty() ? "among " + lacked : "after " + less.position() + ", up to " + lacked;
        return lacked.isEmpty() || text.length() > POSITION_CHARACTERS ? "" : " (" + text + ")";
    }

    private String forced() {
        return "ADMIN REMOVE BDR SITE " + leaver + " FORCE";
    }
}
