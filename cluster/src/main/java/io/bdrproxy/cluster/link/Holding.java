package io.bdrproxy.cluster.link;

import java.util.Objects;

/** What one site holds of the writes of another, the subject. */
public sealed interface Holding {
    /** It could not be asked. */
    record Unknown(String why) implements Holding {}

    record NoLink() implements Holding {}

    /**
     * From its {@link LinkRow}.
     *
     * @param position empty if it has none, as after a removal
     * @param lack if the subject is the site that asks: which of its writes are missing there, and why; else empty
     */
    record Linked(long clock, long applied, String position, boolean removed, String lack) implements Holding {
        public static Linked of(LinkRow row, String lack) {
            return new Linked(
                    row.clock(), row.applied(), Objects.requireNonNullElse(row.position(), ""), row.removed(), lack);
        }
    }
}
