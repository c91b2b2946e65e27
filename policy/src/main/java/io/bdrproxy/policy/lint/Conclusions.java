package io.bdrproxy.policy.lint;

import io.bdrproxy.policy.ddl.DdlClass;
import io.bdrproxy.policy.ddl.DeclaredCatalog;
import io.bdrproxy.policy.ddl.DeclaredTables;
import io.bdrproxy.policy.ddl.ObjectName;
import io.bdrproxy.policy.ddl.Offline;
import io.bdrproxy.policy.ddl.Verdict;
import io.bdrproxy.policy.lex.Sql;
import io.bdrproxy.policy.lex.Token;
import io.bdrproxy.policy.lex.Tokens;
import io.bdrproxy.policy.role.Restore;
import io.bdrproxy.policy.role.Role;
import io.bdrproxy.policy.role.RoleMatrix;
import java.util.Optional;

/** Turns a verdict, and what was not known in reaching it, into a finding. */
final class Conclusions {
    private static final String INSTEAD = ". Instead, ";
    private static final String GIVE_SCHEMA = "give the earlier migrations or a dump of the schema with --baseline";
    private static final String ASK = "ask a proxy with ADMIN EXPLAIN BDR";

    private final ScriptSession session;
    private final Placeholders placeholders;

    Conclusions(ScriptSession session, Placeholders placeholders) {
        this.session = session;
        this.placeholders = placeholders;
    }

    /**
     * @param offset where to point
     * @param text the clause that was judged, up to the end of what may bear on the verdict
     */
    Optional<Finding> of(Verdict verdict, Optional<DeclaredCatalog.Doubt> doubt, int offset, Sql text) {
        boolean refused = verdict.ddlClass() == DdlClass.NON_REPLICABLE;
        Optional<String> standIn = refused && Offline.restsOnEveryWord(verdict) ? standIn(text) : Optional.empty();
        if (standIn.isPresent()) {
            return Optional.of(unknownValue(offset, verdict.clause(), standIn.get()));
        }
        if (session.coordinates() && verdict.canBeCoordinated()) {
            return Optional.of(finding(
                    Finding.Kind.COORDINATED,
                    offset,
                    verdict.clause(),
                    "the proxy runs it at every site together, and the other sites' writes to it wait meanwhile",
                    ""));
        }
        if (refused
                && Offline.restsOnTheTable(verdict)
                && doubt.orElse(null) instanceof DeclaredCatalog.UnknownTable(ObjectName table, boolean declared)) {
            String why = declared
                    ? "the files change " + show(table) + " in a way that cannot be followed"
                    : "no earlier statement defines " + show(table);
            return Optional.of(undecided(
                    offset,
                    verdict.clause(),
                    "the verdict needs the live schema, since " + why,
                    declared ? ASK : GIVE_SCHEMA + ", or " + ASK));
        }
        if (!refused
                && !session.coordinates()
                && doubt.orElse(null) instanceof DeclaredCatalog.UnknownColumn(String column)) {
            return Optional.of(undecided(
                    offset,
                    verdict.clause(),
                    "the verdict needs the live schema, since only a server can tell whether " + column
                            + " keeps its length, collation and expression",
                    "use ALTER COLUMN ... SET DEFAULT, restate the column as it was declared, or " + ASK));
        }
        return refusal(verdict, true, offset);
    }

    Optional<Finding> unlogged(Verdict verdict, int offset) {
        return session.logsToBinlog()
                ? Optional.empty()
                : refusal(session.coordinates() ? verdict.requested() : verdict, false, offset);
    }

    /** In the words of the proxy's own error. */
    private Optional<Finding> refusal(Verdict verdict, boolean logsToBinlog, int offset) {
        return RoleMatrix.refusal(Role.PRIMARY, verdict, logsToBinlog).map(message -> {
            String head = " refuses " + verdict.clause() + ": ";
            int instead = message.lastIndexOf(INSTEAD);
            String reason = message.substring(message.indexOf(head) + head.length(), instead);
            return finding(
                    Finding.Kind.REFUSED,
                    offset,
                    verdict.clause(),
                    reason,
                    message.substring(instead + INSTEAD.length(), message.length() - 1));
        });
    }

    Optional<Finding> restore(Sql statement, int offset) {
        return Restore.of(statement, session.schema()::equals)
                .map(restore ->
                        finding(Finding.Kind.REFUSED, offset, restore.clause(), Restore.REASON, Restore.ADVICE));
    }

    Finding unknownRoutine(int offset, ObjectName routine) {
        return undecided(
                offset,
                "CALL " + show(routine),
                "the verdict needs the live schema, since no earlier statement defines the routine",
                GIVE_SCHEMA + ", or " + ASK);
    }

    Finding unknownSetting(int offset, String name) {
        return undecided(
                offset,
                "SET " + name,
                "only a server can tell its value, and later statements are judged as if it had not changed",
                "set it to a literal");
    }

    Finding unknownValue(int offset, String clause, String standIn) {
        String shown = placeholders.restore(standIn);
        return standIn.equalsIgnoreCase(Placeholders.COMPUTED)
                ? undecided(
                        offset,
                        clause,
                        "the verdict needs the live schema, since the server computes the statement's text",
                        "write the statement out")
                : undecided(
                        offset,
                        clause,
                        "the verdict needs the value of " + shown,
                        "give it with --placeholder " + shown.replaceAll("[${}]", "") + "=VALUE");
    }

    /** The first stand-in that is not inside a string. */
    static Optional<String> standIn(Sql text) {
        Tokens tokens = text.tokens();
        while (!tokens.atEnd()) {
            Token token = tokens.next();
            Optional<String> found = token.isName() ? Placeholders.standIn(token.text()) : Optional.empty();
            if (found.isPresent()) {
                return found;
            }
        }
        return Optional.empty();
    }

    private static String show(ObjectName object) {
        return object.schema().equals(DeclaredTables.UNNAMED_SCHEMA) ? object.name() : object.toString();
    }

    private Finding undecided(int offset, String clause, String reason, String alternative) {
        return finding(Finding.Kind.UNDECIDED, offset, clause, reason, alternative);
    }

    private Finding finding(Finding.Kind kind, int offset, String clause, String reason, String alternative) {
        return new Finding(
                kind, offset, placeholders.restore(clause).strip(), placeholders.restore(reason), alternative);
    }
}
