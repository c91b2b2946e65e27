package io.bdrproxy.plugins.rewrite;

import java.math.BigDecimal;
import java.util.List;
import java.util.Locale;

/**
 * A column's type.
 *
 * @param size an integer's bytes, a decimal's digits, a CHAR's or VARCHAR's characters, or another string's bytes
 * @param scale the decimals of a number or of seconds
 * @param collation empty for its character set's default
 * @param members an ENUM's literals
 */
record Type(
        Family family,
        long size,
        int scale,
        boolean unsigned,
        String characterSet,
        String collation,
        List<Words> members) {
    enum Family {
        INTEGER,
        DECIMAL,
        FLOAT,
        DOUBLE,
        CHAR,
        VARCHAR,
        TEXT,
        ENUM,
        BINARY,
        BLOB,
        DATE,
        TIME,
        DATETIME,
        TIMESTAMP,
        OTHER;

        boolean isNumber() {
            return this == INTEGER || this == DECIMAL || isFloating();
        }

        boolean isFloating() {
            return this == FLOAT || this == DOUBLE;
        }

        boolean isText() {
            return this == CHAR || this == VARCHAR || this == TEXT;
        }

        boolean isBytes() {
            return this == BINARY || this == BLOB;
        }

        boolean isTemporal() {
            return this == DATE || this == TIME || this == DATETIME || this == TIMESTAMP;
        }
    }

    /** The words may go on with attributes. The collation holds unless they name one, or a character set. */
    static Type read(Words words, String usualCollation) throws Unsafe {
        String name = words.name(0).toLowerCase(Locale.ROOT);
        List<Words> arguments = words.is(1, "(") ? words.inside(1) : List.of();
        Family family = words.from(1).has("BINARY", "ASCII", "UNICODE", "BYTE", "VARYING")
                ? Family.OTHER
                : family(name, !arguments.isEmpty());
        String characterSet = words.has("CHARSET") ? option(words, "CHARSET", 1) : option(words, "CHARACTER", 2);
        String collation =
                words.has("COLLATE") || !characterSet.isEmpty() ? option(words, "COLLATE", 1) : usualCollation;
        if (characterSet.isEmpty()) {
            characterSet = collation.replaceFirst("_.*", "");
        }
        long size = switch (family) {
            case INTEGER -> integerBytes(name);
            case DECIMAL -> number(arguments, 0, 10);
            case CHAR, VARCHAR, BINARY -> number(arguments, 0, 1);
            case TEXT, BLOB ->
                name.startsWith("tiny")
                        ? 0xFF
                        : name.startsWith("medium") ? 0xFF_FFFF : name.startsWith("long") ? 0xFFFF_FFFFL : 0xFFFF;
            default -> 0;
        };
        int scale =
                family == Family.DECIMAL ? number(arguments, 1, 0) : family.isTemporal() ? number(arguments, 0, 0) : 0;
        boolean text = family.isText() || family == Family.ENUM;
        return new Type(
                text && characterSet.equals("binary") ? Family.OTHER : family,
                size,
                scale,
                words.has("UNSIGNED", "ZEROFILL"),
                text ? characterSet : "binary",
                text ? collation : "",
                family == Family.ENUM ? arguments : List.of());
    }

    private static Family family(String name, boolean sized) {
        return switch (name) {
            case "tinyint", "bool", "boolean", "smallint", "mediumint", "int", "integer", "bigint" -> Family.INTEGER;
            case "decimal", "numeric", "dec" -> Family.DECIMAL;
            case "char", "varchar", "enum", "date", "time", "datetime", "timestamp" ->
                Family.valueOf(name.toUpperCase(Locale.ROOT));
            case "binary", "varbinary" -> Family.BINARY;
            case "float" -> sized ? Family.OTHER : Family.FLOAT;
            case "double" -> sized ? Family.OTHER : Family.DOUBLE;
            case "tinytext", "text", "mediumtext", "longtext" -> sized ? Family.OTHER : Family.TEXT;
            case "tinyblob", "blob", "mediumblob", "longblob" -> sized ? Family.OTHER : Family.BLOB;
            default -> Family.OTHER;
        };
    }

    private static int integerBytes(String name) {
        return switch (name) {
            case "bigint" -> 8;
            case "int", "integer" -> 4;
            case "mediumint" -> 3;
            case "smallint" -> 2;
            default -> 1;
        };
    }

    private static int number(List<Words> arguments, int index, int usual) throws Unsafe {
        return index < arguments.size() ? Integer.parseInt(arguments.get(index).name(0)) : usual;
    }

    private static String option(Words words, String keyword, int distance) throws Unsafe {
        if (!words.has(keyword)) {
            return "";
        }
        String value =
                words.tokens().get(words.find(keyword) + distance).value().replaceAll("['\"]", "");
        Unsafe.when(!value.matches("\\w+"), "it cannot read " + words);
        return value.toLowerCase(Locale.ROOT).replaceFirst("^utf8(?=_|$)", "utf8mb3");
    }

    /** Of an integer or a decimal. */
    BigDecimal highest() {
        return family == Family.INTEGER
                ? BigDecimal.TWO.pow(8 * (int) size - (unsigned ? 0 : 1)).subtract(BigDecimal.ONE)
                : BigDecimal.TEN.pow((int) size).subtract(BigDecimal.ONE).movePointLeft(scale);
    }

    BigDecimal lowest() {
        if (unsigned) {
            return BigDecimal.ZERO;
        }
        return family == Family.INTEGER
                ? highest().negate().subtract(BigDecimal.ONE)
                : highest().negate();
    }

    boolean takesPrefix() {
        return family.isText() || family.isBytes();
    }
}
