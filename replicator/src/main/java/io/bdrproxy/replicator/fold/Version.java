package io.bdrproxy.replicator.fold;

/** When a site wrote, by its hybrid clock. Of two writes to a row, the one with the higher version stands. */
public record Version(long clock, String site) implements Comparable<Version> {
    @Override
    public int compareTo(Version other) {
        return clock != other.clock ? Long.compare(clock, other.clock) : site.compareTo(other.site);
    }
}
