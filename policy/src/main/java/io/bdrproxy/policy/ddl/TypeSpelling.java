package io.bdrproxy.policy.ddl;

import io.bdrproxy.policy.lex.Dialect;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Reduces a column's type to one spelling, as a server does when it stores the column. */
final class TypeSpelling {
    private static final Map<String, String> SYNONYMS = synonyms("""
            TINYINT=INT1,BOOL,BOOLEAN SMALLINT=INT2 MEDIUMINT=INT3,MIDDLEINT INT=INT4,INTEGER BIGINT=INT8,SERIAL
            DECIMAL=DEC,NUMERIC,FIXED FLOAT=FLOAT4 DOUBLE=FLOAT8 CHAR=CHARACTER,NCHAR,NATIONAL YEAR=SQL_TSI_YEAR
            VARCHAR=VARCHARACTER,NVARCHAR,VARCHAR2 VARBINARY=RAW LONGTEXT=CLOB GEOMCOLLECTION=GEOMETRYCOLLECTION""");
    private static final List<String> INTEGERS = List.of("TINYINT", "SMALLINT", "MEDIUMINT", "INT", "BIGINT");
    private static final List<Integer> SIGNED_WIDTHS = List.of(4, 6, 9, 11, 20);
    private static final List<Integer> UNSIGNED_WIDTHS = List.of(3, 5, 8, 10, 20);
    private static final Set<String> TEXTS = Words.of("CHAR VARCHAR TINYTEXT TEXT MEDIUMTEXT LONGTEXT ENUM SET");
    private static final Set<String> SECOND_WORDS =
            Words.of("CHAR CHARACTER PRECISION VARBINARY VARCHAR VARCHARACTER VARYING");
    private static final Set<String> FLAGS = Words.of("ASCII BINARY BYTE SIGNED UNICODE UNSIGNED ZEROFILL");
    private static final int FLOAT_BITS = 24;

    private final Dialect dialect;
    private final Deque<Term> terms;
    private final Set<String> words = new HashSet<>();
    private final List<String> arguments = new ArrayList<>();
    private String name;
    private String characterSet = "";
    private String collationName = "";

    /** The expressions of a generated column and of a check, in a spelling that ignores only case and quotes. */
    final List<String> expressions = new ArrayList<>();

    /** Whatever else decides how values are stored, such as STORED or an SRID. */
    final List<String> attributes = new ArrayList<>();

    final Collation collation;

    TypeSpelling(Column column, Collation ofTable, Dialect dialect) {
        this.dialect = dialect;
        this.terms = new ArrayDeque<>(column.shape());
        boolean oracle = dialect.hasMode("ORACLE");
        while (!terms.getFirst().is(column.type())) {
            Term schema = terms.removeFirst();
            oracle = schema.is(".") ? oracle : schema.is("ORACLE_SCHEMA");
        }
        name = terms.removeFirst().text();
        readArguments();
        while (!terms.isEmpty()) {
            readAttribute(terms.removeFirst());
        }
        resolveSynonym(column.name(), oracle);
        Collation stated = ofTable.with(characterSet, collationName, dialect.server());
        collation = !TEXTS.contains(name) ? Collation.UNKNOWN : words.contains("BINARY") ? stated.bytewise() : stated;
        resolveSize();
    }

    private static Map<String, String> synonyms(String paragraph) {
        Map<String, String> synonyms = new HashMap<>();
        for (String group : Words.of(paragraph)) {
            List<String> names = List.of(group.split("[=,]", -1));
            names.forEach(synonym -> synonyms.put(synonym, names.getFirst()));
        }
        return Map.copyOf(synonyms);
    }

    String type() {
        String sign = words.contains("ZEROFILL") ? " UNSIGNED ZEROFILL" : words.contains("UNSIGNED") ? " UNSIGNED" : "";
        return name + (arguments.isEmpty() ? "" : "(" + String.join(",", arguments) + ")") + sign;
    }

    /** Bytes have no collation, though an ENUM or a SET of them does. */
    Collation storedCollation() {
        return TEXTS.contains(name) ? collation : Collation.UNKNOWN;
    }

    private void readArguments() {
        while (!terms.isEmpty() && SECOND_WORDS.contains(terms.getFirst().text())) {
            words.add(terms.removeFirst().text());
        }
        if (!terms.isEmpty() && terms.getFirst().is("(")) {
            for (Term term = terms.removeFirst(); !term.is(")"); term = terms.removeFirst()) {
                if (term.kind() == Term.Kind.LITERAL) {
                    String text = term.text();
                    arguments.add(
                            text.endsWith(" '")
                                    ? text.substring(0, text.length() - 1).stripTrailing() + "'"
                                    : text);
                }
            }
        }
    }

    private void readAttribute(Term term) {
        if (term.is("CHARSET")) {
            characterSet = value();
        } else if (term.is("COLLATE")) {
            collationName = value();
        } else if (term.is("AS") || term.is("CHECK")) {
            readExpression(term);
        } else if (FLAGS.contains(term.text())) {
            words.add(term.text());
        } else {
            attributes.add(term.text());
        }
    }

    private String value() {
        Term value = terms.removeFirst();
        return (value.is("=") ? terms.removeFirst() : value).text().replaceAll("[`']", "");
    }

    private void readExpression(Term keyword) {
        List<String> expression = new ArrayList<>();
        int depth = 0;
        do {
            Term term = terms.removeFirst();
            depth += term.is("(") ? 1 : term.is(")") ? -1 : 0;
            if (term.kind() != Term.Kind.INTRODUCER || term.is("_BINARY")) {
                expression.add(term.isName() ? Scope.fold(term.text().replace("`", "")) : term.text());
            }
        } while (depth > 0);
        // MySQL makes a column's check a constraint of the table.
        if (keyword.is("AS") || dialect.server().mariaDb()) {
            attributes.add(keyword.text());
            expressions.add(String.join(" ", withoutOuterBrackets(expression)));
        }
    }

    private static List<String> withoutOuterBrackets(List<String> expression) {
        int outer = 0;
        while (expression.get(outer).equals("(")) {
            outer++;
        }
        int closing = 0;
        while (expression.get(expression.size() - 1 - closing).equals(")")) {
            closing++;
        }
        int depth = outer;
        for (String term : expression.subList(outer, expression.size() - closing)) {
            depth += term.equals("(") ? 1 : term.equals(")") ? -1 : 0;
            outer = Math.min(outer, depth);
        }
        return expression.subList(outer, expression.size() - outer);
    }

    private void resolveSynonym(String column, boolean oracle) {
        if (name.equals("NCHAR") || name.equals("NATIONAL") || name.equals("NVARCHAR")) {
            characterSet = "utf8mb3";
        }
        characterSet = words.contains("ASCII") ? "latin1" : words.contains("UNICODE") ? "ucs2" : characterSet;
        characterSet = words.contains("BYTE") ? "binary" : characterSet;
        switch (name) {
            case "BOOL", "BOOLEAN" -> arguments.add("1");
            case "SERIAL" -> words.add("UNSIGNED");
            case "REAL" -> name = dialect.hasMode("REAL_AS_FLOAT") ? "FLOAT" : "DOUBLE";
            case "NUMBER" -> name = arguments.isEmpty() ? "DOUBLE" : "DECIMAL";
            case "LONG" -> name = words.contains("VARBINARY") ? "MEDIUMBLOB" : "MEDIUMTEXT";
            case "DATE" -> name = oracle ? "DATETIME" : name;
            case "BLOB" -> name = oracle && arguments.isEmpty() ? "LONGBLOB" : name;
            case "JSON" -> resolveJson(column);
            default -> {}
        }
        name = SYNONYMS.getOrDefault(name, name);
        if (name.equals("CHAR") && words.stream().anyMatch(word -> word.startsWith("VAR"))) {
            name = "VARCHAR";
        }
    }

    private void resolveJson(String column) {
        if (dialect.server().mariaDb()) {
            name = "LONGTEXT";
            collationName = "utf8mb4_bin";
            if (!attributes.contains("CHECK")) {
                attributes.add("CHECK");
                expressions.add("json_valid ( " + Scope.fold(column) + " )");
            }
        }
    }

    private void resolveSize() {
        if (collation.isBinary()) {
            name = name.replace("CHAR", "BINARY").replace("TEXT", "BLOB");
        }
        long size = arguments.size() == 1 && arguments.getFirst().matches("\\d{1,18}")
                ? Long.parseLong(arguments.getFirst())
                : -1;
        switch (name) {
            case "CHAR", "BINARY", "BIT" -> fill("1");
            case "DECIMAL" -> fill("10", "0");
            case "YEAR" -> fill("4");
            case "TIME", "DATETIME", "TIMESTAMP" -> arguments.remove("0");
            case "FLOAT" -> {
                if (size >= 0) {
                    name = size > FLOAT_BITS ? "DOUBLE" : name;
                    arguments.clear();
                }
            }
            case "TEXT", "BLOB" -> resolveLength(size * (name.equals("BLOB") ? 1 : collation.characterBytes()));
            default -> {
                if (INTEGERS.contains(name)) {
                    resolveWidth(size);
                }
            }
        }
    }

    /** With an unknown character set the length stays, and marks the type as one that only the server can resolve. */
    private void resolveLength(long bytes) {
        if (bytes > 0) {
            name = (bytes < 1 << 8 ? "TINY" : bytes < 1 << 16 ? "" : bytes < 1 << 24 ? "MEDIUM" : "LONG") + name;
            arguments.clear();
        }
    }

    private void resolveWidth(long width) {
        boolean unsigned = words.contains("UNSIGNED") || words.contains("ZEROFILL");
        boolean flag = name.equals("TINYINT") && width == 1 && !unsigned;
        if (dialect.server().mariaDb() || words.contains("ZEROFILL")) {
            fill((unsigned ? UNSIGNED_WIDTHS : SIGNED_WIDTHS)
                    .get(INTEGERS.indexOf(name))
                    .toString());
        } else if (!flag) {
            arguments.clear();
        }
    }

    private void fill(String... defaults) {
        arguments.addAll(List.of(defaults).subList(Math.min(arguments.size(), defaults.length), defaults.length));
    }
}
