package io.bdrproxy.replicator.start;

import io.bdrproxy.cluster.link.LinkRow;
import io.bdrproxy.cluster.site.SiteSchema;
import io.bdrproxy.replicator.Stop;
import io.bdrproxy.replicator.apply.Target;
import io.bdrproxy.replicator.checkpoint.Checkpoint;
import io.bdrproxy.replicator.fold.SiteState;
import io.bdrproxy.replicator.preflight.Preflight;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The links that a source has itself, which decide whose writes its own can conflict with. A run of a link holds only
 * while they stay the same.
 *
 * @param links each one's incarnation by its source, or 0 while it has no position
 */
public record Pairing(Map<String, Long> links) {
    public static Pairing of(List<LinkRow> sourceLinks) {
        return new Pairing(
                sourceLinks.stream().collect(Collectors.toUnmodifiableMap(LinkRow::source, LinkRow::incarnation)));
    }

    /**
     * The sites whose writes the source acknowledges, less those that this site has given up. A third site counts before
     * the source's link from it has a position, since its writes may get here first.
     */
    public Set<String> rivals(String site, List<LinkRow> siblings) {
        Set<String> rivals = new HashSet<>(links.keySet());
        if (links.getOrDefault(site, 0L) == 0) {
            rivals.remove(site);
        }
        siblings.stream().filter(LinkRow::removed).map(LinkRow::source).forEach(rivals::remove);
        return rivals;
    }

    /**
     * Makes the reader of the target's log start where the link back did, and with its clock: what the target wrote from
     * there on is what the source had not seen.
     */
    public static Checkpoint pair(Checkpoint own, @Nullable LinkRow back, Target target, Source source, Path scratch)
            throws SQLException, Stop {
        Checkpoint.Local local = own.local();
        if (back == null || !back.positioned() || back.incarnation() == local.pairedWith()) {
            return own;
        }
        LinkRow first = Lookahead.rowsAt(own.source().position(), List.of(back), target, source, scratch)
                .getFirst()
                .row();
        SiteState theirs = Checkpoint.of(first).readFrom();
        // The versions of a copy's rows may stand before that, and the link back has then counted from our own anchor.
        boolean keeps = own.intent() != null
                || (isCopy(target)
                        && theirs.position().containsAll(local.anchor().position()));
        return own.with(
                new Checkpoint.Local(keeps ? local.anchor() : theirs, back.incarnation(), local.matched(), null));
    }

    /** Stops a link that would decide without knowing which of the target's rows the source has seen. */
    public static void requireStarted(Checkpoint own, @Nullable LinkRow back, Target target, Source source)
            throws SQLException, Stop {
        if (back != null
                && !back.positioned()
                && (own.local().founding() != null
                        || Preflight.holdsWritesOf(
                                source.connection(), target.pipe().connection()))) {
            throw new Stop("Waiting for the link from " + target.site() + " at " + source.site()
                    + " to get its position, since"
                    + " until then conflicts could go unseen. See ADMIN SHOW BDR LINKS there.");
        }
        for (LinkRow sibling : target.row().siblings()) {
            if (own.witness() == null && !sibling.positioned() && !sibling.removed() && isCopy(target)) {
                throw new Stop("Waiting for the link from " + sibling.source()
                        + " to get its position: the links of a copied site start together.");
            }
        }
    }

    private static boolean isCopy(Target target) throws SQLException {
        return SiteSchema.sites(target.pipe().connection()).size() > 1;
    }
}
