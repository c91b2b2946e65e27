package io.bdrproxy.replicator.conflict;

import io.bdrproxy.replicator.fold.SiteState;
import io.bdrproxy.replicator.fold.Version;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Chooses where the reader of the target's own log would start again. That anchor moves on as the source acknowledges,
 * and no write before it can meet one from the source that had not seen it.
 */
public final class Anchors {
    private static final int MOST_CANDIDATES = 256;
    private static final int FIRST_SPACING = 16;

    /** @param needs each site's last write up to there that the source must have seen */
    private record Candidate(SiteState state, List<Version> needs) {}

    private final Map<String, Version> needs = new HashMap<>();
    private List<Candidate> candidates = new ArrayList<>();
    private SiteState anchor;
    private @Nullable Candidate newest;
    private int spacing = FIRST_SPACING;
    private int sinceCandidate;

    public Anchors(SiteState start) {
        this.anchor = start;
    }

    /** The step being read holds this write. */
    public void need(Version version) {
        needs.merge(version.site(), version, (old, next) -> old.clock() < next.clock() ? next : old);
    }

    /** A step has been read, and a reader could start again from this state. */
    public void passed(SiteState resume) {
        newest = new Candidate(resume, List.copyOf(needs.values()));
        if (++sinceCandidate < spacing) {
            return;
        }
        sinceCandidate = 0;
        candidates.add(newest);
        if (candidates.size() >= MOST_CANDIDATES) {
            List<Candidate> all = candidates;
            candidates = IntStream.range(0, all.size() / 2)
                    .mapToObj(i -> all.get(i * 2))
                    .collect(Collectors.toCollection(ArrayList::new));
            spacing *= 2;
        }
    }

    /** Whether a reader that started now would need nothing read so far. */
    public boolean isAllSeenBy(SiteState source) {
        return needs.values().stream().allMatch(source::hasSeen);
    }

    /** Moves the anchor as far as the source has seen, but to no state whose clock has reached the limit. */
    public SiteState advance(SiteState source, long limit) {
        Predicate<Candidate> usable = candidate ->
                candidate.state().clock() < limit && candidate.needs().stream().allMatch(source::hasSeen);
        if (newest != null && usable.test(newest)) {
            anchor = newest.state();
            candidates.clear();
        }
        while (!candidates.isEmpty() && usable.test(candidates.getFirst())) {
            anchor = candidates.removeFirst().state();
        }
        if (candidates.size() < MOST_CANDIDATES / 8) {
            spacing = Math.max(FIRST_SPACING, spacing / 2);
        }
        return anchor;
    }
}
