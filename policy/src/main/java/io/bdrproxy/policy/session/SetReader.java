package io.bdrproxy.policy.session;

import io.bdrproxy.policy.lex.Sql;
import io.bdrproxy.policy.lex.Token;
import io.bdrproxy.policy.lex.Tokens;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** Decides whether a SET can be repeated on another server to the same effect. */
final class SetReader {
    private static final Set<String> PURE_FUNCTIONS = Set.of("CONCAT", "CONCAT_WS", "REPLACE", "IF", "IFNULL", "TRIM");
    private static final Set<String> NOT_CONSTANT = Set.of(
            "SELECT",
            "NEXT",
            "PREVIOUS",
            "CURRENT_TIMESTAMP",
            "CURRENT_DATE",
            "CURRENT_TIME",
            "LOCALTIME",
            "LOCALTIMESTAMP",
            "UTC_TIMESTAMP",
            "UTC_DATE",
            "UTC_TIME",
            "CURRENT_ROLE");
    private static final Set<String> SERVER_WIDE = Set.of("GLOBAL", "PERSIST", "PERSIST_ONLY");

    /** These are used up by a later statement, or tie the session to one server's binlog. */
    private static final Set<String> FLEETING =
            Set.of("insert_id", "rand_seed1", "rand_seed2", "gtid_next", "gtid_seq_no", "pseudo_thread_id", "resource");

    private static final Set<String> AFFECT_PREPARE = Set.of(
            "sql_mode",
            "names",
            "character",
            "charset",
            "role",
            "character_set_client",
            "character_set_connection",
            "collation_connection");

    private final Sql sql;
    private final Tokens tokens;
    private final Set<Trait> traits;
    private final List<Change> changes;
    private final List<String> targets = new ArrayList<>();
    private boolean repeatable = true;
    private boolean readsItself;

    /** The tokens stand after the word SET. */
    SetReader(Sql sql, Tokens tokens, Set<Trait> traits, List<Change> changes) {
        this.sql = sql;
        this.tokens = tokens;
        this.traits = traits;
        this.changes = changes;
    }

    void read() {
        if (tokens.at("PASSWORD") || tokens.at("DEFAULT", "ROLE")) {
            return;
        }
        if (tokens.at("TRANSACTION")) {
            changes.add(new Change.NextTransaction(sql));
            return;
        }
        if (tokens.at("ROLE") || tokens.at("SESSION", "TRANSACTION") || tokens.at("LOCAL", "TRANSACTION")) {
            // There are only a few of each, so the text is key enough.
            changes.add(new Change.Setting(sql.text().strip(), sql, tokens.at("ROLE")));
            return;
        }
        // The text must mean the same whatever sql_mode and character set are by the time that it is repeated.
        for (byte current : sql.toBytes()) {
            repeatable &= current >= 0 && current != '\\';
        }
        boolean serverWide = false;
        do {
            serverWide = assignment(serverWide);
        } while (tokens.accept(','));
        conclude();
    }

    /** A scope's keyword holds for the later assignments too. Returns whether the one in force is server-wide. */
    private boolean assignment(boolean serverWideBefore) {
        boolean serverWideAfter = serverWideBefore;
        boolean serverWide = false;
        String target;
        if (!tokens.accept('@')) {
            String scope = tokens.peek().keyword();
            if (SERVER_WIDE.contains(scope) || scope.equals("SESSION") || scope.equals("LOCAL")) {
                serverWideAfter = SERVER_WIDE.contains(tokens.next().keyword());
            }
            serverWide = serverWideAfter;
            target = EffectReader.lower(tokens.next().value());
        } else if (tokens.accept('@')) {
            serverWide = SERVER_WIDE.contains(tokens.peek().keyword());
            // Without a scope, these hold for one transaction.
            repeatable &= !tokens.peek().keyword().matches("(TX|TRANSACTION)_(ISOLATION|READ_ONLY)");
            target = systemVariable();
        } else {
            target = "@" + EffectReader.variableName(tokens);
        }
        if (serverWide) {
            repeatable = false;
        } else {
            targets.add(target);
        }
        value(target);
        return serverWideAfter;
    }

    private String systemVariable() {
        Token first = tokens.next();
        return EffectReader.lower((tokens.accept('.') ? tokens.next() : first).value());
    }

    private void value(String target) {
        for (int depth = 0; !tokens.atEnd() && !(depth == 0 && tokens.peek().is(',')); ) {
            Token token = tokens.next();
            depth += token.is('(') ? 1 : token.is(')') ? -1 : 0;
            if (token.is('@')) {
                boolean system = tokens.accept('@');
                boolean global = tokens.at("GLOBAL");
                boolean itself = system && systemVariable().equals(target);
                repeatable &= itself;
                readsItself |= !global;
            } else if (token.isName() && tokens.peek().is('(')) {
                repeatable &= PURE_FUNCTIONS.contains(token.keyword());
            } else {
                repeatable &= !token.is('?') && !NOT_CONSTANT.contains(token.keyword());
            }
        }
    }

    private void conclude() {
        for (String target : targets) {
            if (FLEETING.contains(target)) {
                changes.add(new Change.Hold("a value of " + target, true));
            }
            if (target.equals("identity") || target.equals("last_insert_id")) {
                traits.add(Trait.SETS_INSERT_ID);
            }
            if (!repeatable) {
                traits.add(target.startsWith("@") ? Trait.COMPUTES_VARIABLE : Trait.COMPUTES_SETTING);
            }
        }
        if (repeatable) {
            boolean affectsPrepare = targets.stream().anyMatch(AFFECT_PREPARE::contains);
            changes.add(new Change.Setting(readsItself ? "" : String.join(",", targets), sql, affectsPrepare));
        }
    }
}
