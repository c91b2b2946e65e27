package io.bdrproxy.policy.ddl;

import java.util.List;

/** A column as a server would store it, worked out from its declaration. */
record DeclaredColumn(
        String name,
        String type,
        Collation collation,
        List<String> attributes,
        List<String> expressions,
        boolean required,
        boolean autoIncrement,
        boolean onUpdate) {
    /** Whether two declarations store the same values. */
    enum Likeness {
        SAME,
        DIFFERENT,
        UNKNOWN
    }

    static DeclaredColumn of(Column column, Collation ofTable, Scope scope) {
        var spelling = new TypeSpelling(column, ofTable, scope.dialect());
        return new DeclaredColumn(
                column.name(),
                spelling.type(),
                spelling.storedCollation(),
                List.copyOf(spelling.attributes),
                List.copyOf(spelling.expressions),
                column.nullability() == Column.Nullability.NOT_NULL || column.isImplicitlyRequired(scope.session()),
                column.autoIncrement(),
                column.onUpdate());
    }

    boolean isNamed(String other) {
        return Scope.fold(name).equals(Scope.fold(other));
    }

    DeclaredColumn named(String other) {
        return new DeclaredColumn(other, type, collation, attributes, expressions, required, autoIncrement, onUpdate);
    }

    DeclaredColumn asRequired() {
        return new DeclaredColumn(name, type, collation, attributes, expressions, true, autoIncrement, onUpdate);
    }

    DeclaredColumn withOnUpdate() {
        return new DeclaredColumn(name, type, collation, attributes, expressions, required, autoIncrement, true);
    }

    /** After CONVERT TO. A TEXT may grow to hold as many characters as before, and a length marks it as unresolved. */
    DeclaredColumn converted(Collation target) {
        if (!type.matches("(?s)((VAR)?CHAR|ENUM|SET)\\(.*|\\w*TEXT.*") || collation.isBinary()) {
            return this;
        }
        boolean mayGrow = type.contains("TEXT")
                && !type.contains("(")
                && !type.equals("LONGTEXT")
                && !collation.characterSet().equals(target.characterSet());
        return new DeclaredColumn(
                name, mayGrow ? "TEXT(0)" : type, target, attributes, expressions, required, autoIncrement, onUpdate);
    }

    Likeness compare(DeclaredColumn other) {
        boolean unresolved = (type.startsWith("TEXT(") && other.type.matches("\\w*TEXT.*"))
                || (other.type.startsWith("TEXT(") && type.matches("\\w*TEXT"));
        boolean sameType = type.equals(other.type);
        if ((!sameType && !unresolved)
                || !attributes.equals(other.attributes)
                || collation.surelyDiffersFrom(other.collation)) {
            return Likeness.DIFFERENT;
        }
        return sameType && collation.equals(other.collation) && expressions.equals(other.expressions)
                ? Likeness.SAME
                : Likeness.UNKNOWN;
    }

    /** The parts that the classifier reads from a description. A server shows no character of four bytes. */
    String describe() {
        return ObjectName.quote(name) + " " + type.replaceAll("[^\\x{0}-\\x{FFFF}]", "?")
                + (attributes.contains("AS") ? " AS (0)" : "")
                + (required ? " NOT NULL" : "")
                + (autoIncrement ? " AUTO_INCREMENT" : "")
                + (onUpdate ? " ON UPDATE CURRENT_TIMESTAMP" : "");
    }
}
