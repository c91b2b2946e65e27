package io.bdrproxy.replicator.apply;

import io.bdrproxy.cluster.gtid.Gtid;
import io.bdrproxy.cluster.service.Queries;
import io.bdrproxy.replicator.Failures;
import io.bdrproxy.replicator.value.Change;
import io.bdrproxy.replicator.value.Layout;
import java.sql.SQLException;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A transaction cannot be applied, and a plugin or the operator must decide. */
public final class Halt extends Exception {
    private static final long serialVersionUID = 1L;

    /** The change that met another row, in the source's columns, and its place in its transaction. */
    public record Culprit(int index, Layout layout, Change change) {}

    private final transient Gtid gtid;
    private final transient @Nullable Culprit culprit;

    public Halt(Gtid gtid, String reason) {
        this(gtid, reason, null, null);
    }

    /** Something failed with the server's error. */
    public Halt(Gtid gtid, String what, SQLException failure) {
        this(gtid, what + " failed here with " + Failures.describe(failure), failure, null);
    }

    Halt(Gtid gtid, String reason, @Nullable SQLException failure, @Nullable Culprit culprit) {
        super(reason, failure, false, false);
        this.gtid = gtid;
        this.culprit = culprit;
    }

    public Gtid gtid() {
        return gtid;
    }

    public String reason() {
        return String.valueOf(getMessage());
    }

    public Optional<Culprit> row() {
        return Optional.ofNullable(culprit);
    }

    /** The server's, or 0. */
    public int code() {
        return getCause() instanceof SQLException failure ? failure.getErrorCode() : 0;
    }

    /** The server's own words, or else the reason. */
    public String serverMessage() {
        return getCause() instanceof SQLException failure ? Queries.describe(failure) : reason();
    }
}
