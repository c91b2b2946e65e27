package io.bdrproxy.plugins.rewrite;

import static java.util.stream.Collectors.joining;

import io.bdrproxy.plugins.rewrite.Type.Family;
import java.math.BigInteger;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What the source's ALTER did to a column's values, as SQL. An UPDATE converts in its own way, so nothing is left to it.
 *
 * @param value the new value. It reads the same in every sql_mode
 * @param misfit true of a value that would not fit, or of which it is not sure what the source made
 */
record Conversion(String value, String misfit) {
    private static final String NEVER = "FALSE";

    /** Empty if it is not known what the source makes of such values. */
    static Optional<Conversion> of(Table.Column old, Type to, SourceRules rules) {
        String column = Words.quote(old.name());
        Type from = old.type();
        Family family = from.family();
        if (family == Family.CHAR && (rules.padsChars() || to.family().isBytes())) {
            return Optional.empty();
        }
        boolean prints =
                family != Family.OTHER && family != Family.TIMESTAMP && !family.isFloating() && !old.zeroFilled();
        return Optional.ofNullable(
                switch (to.family()) {
                    case INTEGER, DECIMAL -> family.isNumber() || family.isText() ? exact(column, from, to) : null;
                    case FLOAT, DOUBLE -> family.isNumber() ? floating(column, to) : null;
                    case CHAR, VARCHAR, TEXT -> prints ? text(column, from, to) : null;
                    // A number would stand for a member's place.
                    case ENUM -> family.isText() || family == Family.ENUM ? text(column, from, to) : null;
                    case BINARY, BLOB ->
                        family.isText() || family.isBytes()
                                ? new Conversion(bytes(column), "LENGTH(" + column + ") > " + to.size())
                                : null;
                    case DATE, TIME, DATETIME, TIMESTAMP -> temporal(column, from, to, rules);
                    case OTHER -> null;
                });
    }

    private static Conversion exact(String column, Type from, Type to) {
        boolean whole = to.family() == Family.INTEGER;
        // ROUND takes a double's half to the even number, as ALTER does.
        String value = "CAST(" + (whole && from.family().isFloating() ? "ROUND(" + column + ")" : column)
                + " AS DECIMAL(65, " + to.scale() + "))";
        String misfit = value + " NOT BETWEEN " + to.lowest().toPlainString() + " AND "
                + to.highest().toPlainString();
        if (from.family().isText()) {
            String text = "CONVERT(" + column + " USING utf8mb4)";
            misfit += " OR " + text + " REGEXP '[^-+.0-9]' OR " + text + " NOT REGEXP '^[-+]?[0-9]{1,35}"
                    + (whole ? "" : "([.][0-9]{1,30})?") + "$'";
        } else {
            // The cast gives its highest value for all that is beyond it.
            misfit += " OR ABS(" + column + " * 1e0) >= 1e" + (65 - to.scale());
        }
        return new Conversion(value, misfit + negative(column, to));
    }

    private static Conversion floating(String column, Type to) {
        return new Conversion(
                "CAST(" + column + " AS " + to.family() + ")",
                (to.family() == Family.FLOAT ? "ABS(" + column + " * 1e0) > " + (double) Float.MAX_VALUE : NEVER)
                        + negative(column, to));
    }

    private static String negative(String column, Type to) {
        return to.unsigned() ? " OR " + column + " < 0" : "";
    }

    private static Conversion text(String column, Type from, Type to) {
        String value = convert(column, to.characterSet());
        boolean string = from.takesPrefix() || from.family() == Family.ENUM;
        String lossy = string
                ? "NOT (" + bytes(convert(value, from.characterSet())) + " <=> "
                        + bytes(convert(column, from.characterSet())) + ")"
                : NEVER;
        if (to.family() == Family.CHAR) {
            value = "RTRIM(" + value + ")";
        }
        String beyond = switch (to.family()) {
            case ENUM ->
                to.members().stream()
                        .map(member -> bytes(convert(member.toString(), to.characterSet())))
                        .collect(joining(", ", bytes(value) + " NOT IN (", ")"));
            case TEXT -> "LENGTH(" + value + ") > " + to.size();
            default -> "CHAR_LENGTH(" + value + ") > " + to.size();
        };
        return new Conversion(
                value + (to.collation().isEmpty() ? "" : " COLLATE " + to.collation()), lossy + " OR " + beyond);
    }

    /** To or from TIMESTAMP, the result depends on the time zone of the source's session, which a plugin is not told. */
    private static @Nullable Conversion temporal(String column, Type from, Type to, SourceRules rules) {
        Family family = from.family();
        if (family == to.family()) {
            return to.scale() >= from.scale() ? new Conversion(column, NEVER) : fewerDecimals(column, to, rules);
        }
        if (family == Family.DATE && to.family() == Family.DATETIME) {
            return new Conversion(column, NEVER);
        }
        if (family == Family.DATETIME && to.family() == Family.DATE) {
            // A server that rounds may make that the next day.
            return new Conversion(
                    "LEFT(" + column + ", 10)",
                    rules.roundsSeconds() ? "SUBSTRING(" + column + ", 12) >= '23:59:59.5'" : NEVER);
        }
        if (family.isText() && to.family() != Family.TIMESTAMP) {
            String value =
                    "CAST(" + column + " AS " + to.family() + (to.scale() == 0 ? "" : "(" + to.scale() + ")") + ")";
            return new Conversion(value, "NOT (" + bytes(value) + " <=> " + bytes(column) + ")");
        }
        return null;
    }

    private static Conversion fewerDecimals(String column, Type to, SourceRules rules) {
        long unit = BigInteger.TEN.pow(6 - to.scale()).longValue();
        String rest = "MICROSECOND(" + column + ") % " + unit;
        String step = rules.roundsSeconds()
                ? "IF(" + rest + " >= " + unit / 2 + ", " + unit + ", 0) - " + rest
                : "-(" + rest + ")";
        String sign = to.family() == Family.TIME ? "IF(" + column + " < 0, -1, 1) * " : "";
        String value = "IF(" + rest + " = 0, " + column + ", " + column + " + INTERVAL " + sign + "(" + step
                + ") MICROSECOND)";
        return new Conversion(
                value,
                value + " IS NULL"
                        + (to.family() == Family.TIMESTAMP
                                ? " OR (" + rest + " > 0 AND " + value + " >= '2038-01-19 03:14:08')"
                                : ""));
    }

    private static String convert(String value, String characterSet) {
        return "CONVERT(" + value + " USING " + characterSet + ")";
    }

    private static String bytes(String value) {
        return "CAST(" + value + " AS BINARY)";
    }
}
