package io.bdrproxy.policy.ddl;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.bdrproxy.policy.lex.Sql;
import io.bdrproxy.policy.lex.Token;
import io.bdrproxy.policy.lex.Tokens;
import java.io.ByteArrayOutputStream;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Picks out of an ALTER TABLE the clauses about one new column. The server has accepted it, so it is well formed. */
final class AdditionReader {
    private final Sql clauses;
    private final Cursor cursor;
    /** Null for every column that is added. */
    private final @Nullable String column;

    private final ByteArrayOutputStream addition = new ByteArrayOutputStream();
    private final ByteArrayOutputStream defaults = new ByteArrayOutputStream();
    private boolean found;
    private boolean generated;
    private boolean varies;
    private boolean afresh;

    AdditionReader(Sql clauses, @Nullable String column) {
        this.clauses = clauses;
        this.cursor = new Cursor(clauses);
        this.column = column == null ? null : Scope.fold(column);
    }

    /** Whether another run would give existing rows other values in some new column. */
    static boolean fillsAfresh(Sql clauses) {
        var reader = new AdditionReader(clauses, null);
        return reader.read().isPresent() && reader.afresh;
    }

    Optional<Addition> read() {
        try {
            cursor.skipLockWait();
            do {
                clause();
                cursor.skipItem();
            } while (cursor.accept(','));
        } catch (NotUnderstood e) {
            varies = true;
        }
        addition.writeBytes(defaults.toByteArray());
        Addition.Value value =
                generated ? Addition.Value.GENERATED : varies ? Addition.Value.VARYING : Addition.Value.FIXED;
        return found
                ? Optional.of(
                        new Addition(value, new Sql(addition.toByteArray(), 0, addition.size(), clauses.dialect())))
                : Optional.empty();
    }

    private void clause() {
        boolean adds = cursor.accept("ADD");
        if (!adds && !cursor.accept("ALTER")) {
            return;
        }
        boolean saysColumn = cursor.accept("COLUMN");
        cursor.skipExistenceTest();
        if (!adds) {
            changeOfDefault();
        } else if (cursor.accept('(')) {
            do {
                element(false);
                cursor.skipItem();
            } while (cursor.accept(','));
            cursor.expect(')');
        } else {
            element(saysColumn);
        }
    }

    private void element(boolean saysColumn) {
        boolean other = Indexes.atIndex(cursor)
                || Indexes.atConstraint(cursor)
                || cursor.at("PARTITION")
                || cursor.at("PERIOD", "FOR")
                || cursor.at("SYSTEM", "VERSIONING");
        Token name = other && !saysColumn ? null : name().orElse(null);
        if (name == null) {
            return;
        }
        found = true;
        cursor.skipItem();
        var definition = new Cursor(name.through(cursor.peek().start()));
        Column read = ColumnReader.read(definition);
        definition.require(definition.atEnd() || definition.atAny(Set.of("FIRST", "AFTER", "PARTITION", "REMOVE")));
        generated = read.generation() != null;
        varies |= read.autoIncrement() || !isFixed(read.defaultValue());
        Expression value = read.defaultValue();
        afresh |= read.autoIncrement() || (value != null && (value.isCurrentTimestamp() || !value.isDeterministic()));
        copy("ADD COLUMN ", name, definition.peek().start(), addition);
    }

    /** MariaDB fills a new column with the default that another clause gives it. */
    private void changeOfDefault() {
        Token name = name().orElse(null);
        if (name == null) {
            return;
        }
        if (cursor.accept("SET", "DEFAULT")) {
            varies |= !isFixed(Expression.readDefault(cursor));
        } else if (!cursor.accept("DROP", "DEFAULT")) {
            return;
        }
        copy(", ALTER COLUMN ", name, cursor.peek().start(), defaults);
    }

    private static boolean isFixed(@Nullable Expression value) {
        return value == null || value.isNull() || ColumnClauses.defaultRule(value) == Rule.NEW_COLUMN;
    }

    /** Token by token, since the text may begin or end inside a version comment. No other table has its foreign key. */
    private static void copy(String keywords, Token first, int end, ByteArrayOutputStream to) {
        to.writeBytes(keywords.getBytes(US_ASCII));
        Tokens tokens = first.through(end).tokens();
        for (int previous = first.start(); !tokens.atEnd() && !tokens.at("REFERENCES") && !tokens.at("CONSTRAINT"); ) {
            Token token = tokens.next();
            if (token.start() > previous) {
                to.write(' ');
            }
            to.writeBytes(token.through(token.end()).toBytes());
            previous = token.end();
        }
    }

    /** Reads a name, which MariaDB lets be written with its table, and gives its last token if it is the column's. */
    private Optional<Token> name() {
        cursor.accept('.');
        Token name = cursor.take();
        while (cursor.accept('.')) {
            name = cursor.take();
        }
        return name.isName() && (column == null || Scope.fold(name.value()).equals(column))
                ? Optional.of(name)
                : Optional.empty();
    }
}
