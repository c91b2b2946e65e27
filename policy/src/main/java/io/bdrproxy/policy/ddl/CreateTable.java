package io.bdrproxy.policy.ddl;

import io.bdrproxy.policy.lex.Token;
import io.bdrproxy.policy.lex.Token.Kind;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** Judges what follows the name of a new permanent table. Its columns and keys may be anything: it has no rows yet. */
final class CreateTable {
    private static final Set<String> QUERY_STARTS = Set.of("SELECT", "WITH", "TABLE", "VALUES");
    private static final Set<String> BEFORE_A_NAME = Set.of("PARTITION", "DIV", "MOD");

    private final Cursor cursor;
    private final Scope scope;
    private final String clause;
    private final List<String> engines = new ArrayList<>();

    CreateTable(Cursor cursor, Scope scope, String clause) {
        this.cursor = cursor;
        this.scope = scope;
        this.clause = clause;
    }

    Verdict classify() {
        if (cursor.at("LIKE") || (cursor.peek().is('(') && cursor.peek(1).is("LIKE"))) {
            return like();
        }
        if (cursor.peek().is('(')
                && !cursor.peek(1).is('(')
                && !QUERY_STARTS.contains(cursor.peek(1).keyword())) {
            cursor.skipBrackets();
        }
        do {
            for (TableOption option : TableOption.readAll(cursor)) {
                if (option.makesSequence()) {
                    return Rule.SEQUENCE.on(clause);
                }
                if (option.name().equals(TableOption.ENGINE)) {
                    engines.add(option.value());
                }
            }
        } while (cursor.accept(','));
        Token rest = cursor.peek();
        boolean understood = cursor.atEnd() || cursor.at("PARTITION", "BY");
        if (restHoldsQuery()) {
            // The binlog has the definition and the rows as the primary made them, and no query.
            Verdict filled = Rule.TABLE_FROM_QUERY.on(clause, "... SELECT");
            return byEngine().ddlClass() == DdlClass.REPLICABLE ? filled : filled.uncoordinated();
        }
        if (!understood) {
            throw new NotUnderstood(rest);
        }
        cursor.expectEnd();
        return byEngine();
    }

    private Verdict like() {
        boolean bracketed = cursor.accept('(');
        cursor.expect("LIKE");
        ObjectName source = scope.resolve(cursor);
        cursor.require(!bracketed || cursor.accept(')'));
        cursor.expectEnd();
        boolean sameEverywhere = !scope.isSystem(source.schema())
                && !scope.isTemporary(source)
                && scope.stored(source).filter(StoredTable::isInnoDbTable).isPresent();
        return (sameEverywhere ? Rule.NEW_TABLE : Rule.LIKE_SOURCE).on(clause + " LIKE", source.name());
    }

    /** Every query has a SELECT, a TABLE or a VALUES of rows. On the way, notes the engines that partitions name. */
    private boolean restHoldsQuery() {
        boolean optionMayFollow = false;
        while (!cursor.atEnd()) {
            Token token = cursor.take();
            if (token.is("SELECT")
                    || token.is("TABLE")
                    || (token.is("VALUES") && !cursor.at("LESS") && !cursor.at("IN"))) {
                return true;
            }
            if (token.is("ENGINE")
                    && optionMayFollow
                    && (cursor.peek().is('=') || cursor.peek().kind() != Kind.SYMBOL)) {
                engines.add(cursor.optionValue());
            }
            // Anywhere else, ENGINE is the name of a column or a partition.
            optionMayFollow = token.kind() == Kind.SYMBOL ? token.is(')') : !BEFORE_A_NAME.contains(token.keyword());
        }
        return false;
    }

    private Verdict byEngine() {
        if (engines.isEmpty()) {
            return (TableOption.isInnoDb(scope.session().defaultEngine()) ? Rule.NEW_TABLE : Rule.DEFAULT_ENGINE)
                    .on(clause);
        }
        return engines.stream().allMatch(TableOption::isInnoDb)
                ? Rule.NEW_TABLE.on(clause)
                : Rule.OTHER_ENGINE.on(clause, "... ENGINE");
    }
}
