package io.bdrproxy.replicator.binlog;

import io.bdrproxy.policy.ddl.ObjectName;
import java.nio.file.Path;
import java.util.List;

/** Transactions for tests that need no server. */
public final class Bodies {
    private Bodies() {}

    /** One that wrote to these tables, with its rows not kept. */
    public static Body writing(ObjectName... tables) {
        var tape = new Tape(Path.of(""), new byte[0]);
        tape.seal();
        return new Body(null, tape, List.of(), List.of(tables), false);
    }
}
