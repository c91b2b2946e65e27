package io.bdrproxy.replicator.checkpoint;

import com.google.gson.Gson;
import com.google.gson.GsonBuilder;
import com.google.gson.JsonDeserializer;
import com.google.gson.JsonPrimitive;
import com.google.gson.JsonSerializer;
import io.bdrproxy.cluster.gtid.GtidPosition;
import io.bdrproxy.cluster.link.LinkRow;
import io.bdrproxy.replicator.fold.SiteState;
import io.bdrproxy.replicator.fold.Step;
import io.bdrproxy.replicator.fold.Version;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * All that a link needs to resume, with every verdict the same. It is stored as JSON, under the names of these records'
 * components, and other sites read it too.
 *
 * @param source the source's state after the last transaction dealt with
 * @param resume an earlier state to read from, while an XA transaction is prepared
 * @param applied the source's clock at the last transaction that was carried
 * @param witness null until a transaction has been read
 * @param local the target's side
 * @param intent set between the steps of a transaction that cannot be applied in one
 * @param untold set while plugins have yet to hear of something
 */
public record Checkpoint(
        SiteState source,
        @Nullable SiteState resume,
        long applied,
        @Nullable Witness witness,
        Local local,
        @Nullable Intent intent,
        @Nullable Untold untold) {

    /** The last transaction read. A server that was restored from a backup gives its GTID to another. */
    public record Witness(GtidPosition before, String gtid, long committedMicros) {}

    /**
     * Where the target's own log is read from.
     *
     * @param pairedWith the incarnation of the link back, with which the anchor agrees on the clock; 0 if there is none
     * @param matched the clocks of DDL after the anchor that has stood for the same DDL at the source
     * @param founding set if the link started by itself
     */
    public record Local(
            SiteState anchor,
            long pairedWith,
            List<Long> matched,
            @Nullable Founding founding) {

        public Local at(SiteState next) {
            return new Local(
                    next,
                    pairedWith,
                    matched.stream().filter(clock -> clock > next.clock()).toList(),
                    founding);
        }

        public Local matching(long clock) {
            return new Local(
                    anchor,
                    pairedWith,
                    Stream.concat(matched.stream(), Stream.of(clock)).toList(),
                    founding);
        }
    }

    /** The target's position when both sites were found empty and alike, at which the link back may start. */
    public record Founding(GtidPosition position, long epochSecond) {}

    /**
     * How far a transaction has been applied.
     *
     * @param done how many statements of its replacement have run
     * @param stamp the stamp of DDL that may or may not have run, or 0
     */
    public record Intent(String gtid, int done, long stamp) {}

    private static final Gson JSON = new GsonBuilder()
            .disableHtmlEscaping()
            .registerTypeHierarchyAdapter(GtidPosition.class, (JsonSerializer<GtidPosition>)
                    (position, type, context) -> new JsonPrimitive(position.toString()))
            .registerTypeHierarchyAdapter(GtidPosition.class, (JsonDeserializer<GtidPosition>)
                    (text, type, context) -> GtidPosition.parse(text.getAsString()))
            .create();

    /** Of a row that has a position. */
    public static Checkpoint of(LinkRow row) {
        return JSON.fromJson(row.checkpoint(), Checkpoint.class);
    }

    public String toJson() {
        return JSON.toJson(this);
    }

    /** The state from which the source's log is read. */
    public SiteState readFrom() {
        return resume == null ? source : resume;
    }

    /** With that transaction, and all before it, dealt with. */
    public Checkpoint after(Step step) {
        return new Checkpoint(
                step.after(),
                step.resume().position().equals(step.after().position()) ? null : step.resume(),
                applied,
                new Witness(step.before().position(), step.gtid().toString(), step.committedMicros()),
                local,
                null,
                untold);
    }

    public Checkpoint carrying(Version version) {
        return new Checkpoint(source, resume, Math.max(applied, version.clock()), witness, local, intent, untold);
    }

    public Checkpoint with(Local next) {
        return new Checkpoint(source, resume, applied, witness, next, intent, untold);
    }

    public Checkpoint intending(@Nullable Intent next) {
        return new Checkpoint(source, resume, applied, witness, local, next, untold);
    }

    public Checkpoint owing(@Nullable Untold next) {
        return new Checkpoint(source, resume, applied, witness, local, intent, next);
    }
}
