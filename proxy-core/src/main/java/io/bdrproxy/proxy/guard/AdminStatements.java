package io.bdrproxy.proxy.guard;

import io.bdrproxy.policy.ddl.Verdict;
import io.bdrproxy.policy.lex.Sql;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Answers the statements that begin with ADMIN. Calls come on the session's own thread, and may block. */
public interface AdminStatements {
    /** Reads a statement without running it, so that it can be prepared. */
    Command parse(Sql statement) throws Failure;

    /** A statement that is ready to run, any number of times. */
    interface Command {
        /** The names of the result's columns; none if it answers OK. */
        List<String> columns();

        /** Runs it, for a caller whose privileges have been checked, and returns the rows. */
        List<? extends List<? extends @Nullable String>> run(Caller caller) throws Failure;
    }

    /** The session that sent the statement. */
    interface Caller {
        /** Judges a statement as this session would have it judged, without running it. */
        Verdict classify(Sql statement);

        /** Whether this session writes to the binlog. */
        boolean logsToBinlog();

        /** Who has logged in, and from where. */
        String user();
    }

    /** A statement that was not carried out. The message goes to the client. */
    final class Failure extends Exception {
        private static final long serialVersionUID = 1L;

        private final boolean syntax;

        private Failure(String message, boolean syntax) {
            super(message);
            this.syntax = syntax;
        }

        public static Failure syntax(String message) {
            return new Failure(message, true);
        }

        public static Failure of(String message) {
            return new Failure(message, false);
        }

        public boolean isSyntax() {
            return syntax;
        }
    }
}
