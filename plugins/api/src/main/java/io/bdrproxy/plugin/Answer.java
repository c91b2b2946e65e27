package io.bdrproxy.plugin;

import java.util.List;

/** What a link is to do about a transaction that has failed. Skips and replacements go on record. */
public sealed interface Answer {
    /** Leave it to the next plugin, and after the last to the operator. */
    record NotMine() implements Answer {}

    /** Stop for the operator, who is shown the reason. */
    record Decline(String reason) implements Answer {}

    /** Apply nothing of it. */
    record Skip() implements Answer {}

    /** Try it again after a pause, which grows to 30 seconds. */
    record Retry() implements Answer {}

    /** Run these in its place, each exactly once: DDL, INSERT, UPDATE, DELETE or REPLACE. */
    record Replace(List<String> statements) implements Answer {
        public Replace {
            statements = List.copyOf(statements);
        }
    }

    static Answer notMine() {
        return new NotMine();
    }

    static Answer decline(String reason) {
        return new Decline(reason);
    }

    static Answer skip() {
        return new Skip();
    }

    static Answer retry() {
        return new Retry();
    }

    static Answer replace(List<String> statements) {
        return new Replace(statements);
    }
}
