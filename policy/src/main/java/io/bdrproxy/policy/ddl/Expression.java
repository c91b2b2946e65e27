package io.bdrproxy.policy.ddl;

import io.bdrproxy.policy.lex.Token;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** A default, or the expression of a generated column or a check. Its brackets are balanced. */
record Expression(List<Term> terms) {
    private static final Set<String> NOW = Set.of("CURRENT_TIMESTAMP", "NOW", "LOCALTIME", "LOCALTIMESTAMP");
    private static final Set<String> TYPED_LITERALS = Set.of("DATE", "TIME", "TIMESTAMP");
    private static final Set<String> SYMBOLS =
            Words.of("( ) , . + - * / % ^ & | ~ ! = < > <=> ->> <= >= <> != << >> || && ->");
    private static final Term NOTHING = new Term(Term.Kind.SYMBOL, "");

    static Expression readBracketed(Cursor cursor) {
        cursor.require(cursor.peek().is('('));
        List<Term> terms = new ArrayList<>();
        readBrackets(cursor, terms);
        return new Expression(terms);
    }

    /** Reads what follows DEFAULT: one operand, which MariaDB lets be a call, a column or a CASE with no brackets. */
    static Expression readDefault(Cursor cursor) {
        List<Term> terms = new ArrayList<>();
        while (cursor.peek().is('-') || cursor.peek().is('+') || cursor.peek().is('@')) {
            terms.add(Term.take(cursor));
        }
        if (cursor.peek().is('(')) {
            readBrackets(cursor, terms);
        } else if (cursor.at("CASE")) {
            readCase(cursor, terms);
        } else if (cursor.accept('{')) {
            // ODBC's {d '2020-01-01'}.
            cursor.name();
            terms.add(Term.read(cursor));
            cursor.require(terms.getLast().kind() != Term.Kind.SYMBOL);
            cursor.expect('}');
        } else {
            readOperand(cursor, terms);
        }
        return new Expression(terms);
    }

    private static void readOperand(Cursor cursor, List<Term> terms) {
        if (cursor.accept("NEXT", "VALUE", "FOR") || cursor.accept("PREVIOUS", "VALUE", "FOR")) {
            terms.add(Term.word("NEXTVAL"));
        }
        Term term = Term.read(cursor);
        cursor.require(term.kind() != Term.Kind.SYMBOL);
        boolean typed = TYPED_LITERALS.contains(term.text()) && cursor.peek().kind() == Token.Kind.STRING;
        if (typed || term.kind() == Term.Kind.INTRODUCER) {
            term = Term.read(cursor);
        }
        terms.add(term);
        while (term.isName() ? cursor.peek().is('.') : cursor.peek().kind() == Token.Kind.STRING) {
            terms.add(Term.take(cursor));
            if (term.isName()) {
                cursor.require(cursor.peek().isName());
                terms.add(Term.take(cursor));
            }
        }
        if (term.isName() && cursor.peek().is('(')) {
            readBrackets(cursor, terms);
        }
    }

    private static void readBrackets(Cursor cursor, List<Term> terms) {
        int depth = 0;
        do {
            terms.add(Term.read(cursor));
            depth += terms.getLast().is("(") ? 1 : terms.getLast().is(")") ? -1 : 0;
        } while (depth > 0);
    }

    /** A column may be named {@code t.case}, which upsets the count; so this never reads past the clause's end. */
    private static void readCase(Cursor cursor, List<Term> terms) {
        int depth = 0;
        do {
            cursor.require(!cursor.peek().is(',') && !cursor.peek().is(')') && !cursor.at("PARTITION"));
            if (cursor.peek().is('(')) {
                readBrackets(cursor, terms);
            } else {
                terms.add(Term.read(cursor));
                depth += terms.getLast().is("CASE") ? 1 : terms.getLast().is("END") ? -1 : 0;
            }
        } while (depth > 0);
    }

    /** The term at this index, or an empty one beyond either end. */
    Term at(int index) {
        return index >= 0 && index < terms.size() ? terms.get(index) : NOTHING;
    }

    boolean isNull() {
        List<Term> bare = withoutBrackets();
        return bare.size() == 1 && bare.getFirst().is("NULL");
    }

    /** Whether it is CURRENT_TIMESTAMP or a synonym, and no more. A bare NOW would be a column. */
    boolean isCurrentTimestamp() {
        List<Term> bare = withoutBrackets();
        int first = bare.isEmpty() ? -1 : terms.indexOf(bare.getFirst());
        boolean called = at(first + 1).is("(");
        return NOW.contains(at(first).text())
                && (called || !at(first).is("NOW"))
                && (bare.size() == 1
                        || (bare.size() == 2 && called && bare.getLast().kind() == Term.Kind.LITERAL));
    }

    private List<Term> withoutBrackets() {
        return terms.stream().filter(term -> !term.is("(") && !term.is(")")).toList();
    }

    /** Whether its value depends on nothing but its literals and the columns that it names. */
    boolean isDeterministic() {
        for (int i = 0; i < terms.size(); i++) {
            Term term = terms.get(i);
            boolean allowed;
            if (term.kind() == Term.Kind.SYMBOL) {
                allowed = SYMBOLS.contains(term.text());
            } else if (term.isName() && at(i + 1).is("(")) {
                // With a schema it is a stored function, whatever its name.
                allowed = !at(i - 1).is(".") && Functions.isDeterministic(term.text());
            } else {
                allowed = !Functions.variesWithoutBrackets(term.text())
                        && !(term.is("VALUE") && at(i + 1).is("FOR"));
            }
            if (!allowed) {
                return false;
            }
        }
        return true;
    }
}
