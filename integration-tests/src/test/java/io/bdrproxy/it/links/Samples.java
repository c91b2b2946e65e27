package io.bdrproxy.it.links;

import static java.util.stream.Collectors.joining;

import io.bdrproxy.policy.lex.ServerVersion;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/** Every column type, with values at its limits and random ones. */
public final class Samples {
    /**
     * One type, and its values.
     *
     * @param limits SQL expressions
     * @param keyed whether the type can be a whole key
     */
    public record Sample(String type, boolean keyed, List<String> limits, Supplier<String> random) {
        public String value(int row) {
            return row < limits.size() ? limits.get(row) : row == limits.size() ? "NULL" : random.get();
        }
    }

    private final Random random;
    private final List<Sample> all = new ArrayList<>();

    private Samples(Random random) {
        this.random = random;
    }

    public static List<Sample> of(ServerVersion server, long seed) {
        var samples = new Samples(new Random(seed));
        samples.numbers();
        samples.times();
        samples.strings();
        samples.special(server);
        return samples.all;
    }

    /** The limits are separated by bars. */
    private void add(String type, String limits, Supplier<String> value) {
        boolean keyed = !type.matches("(?s).*(TEXT|BLOB|JSON|GEOMETRY|POINT|VECTOR|COMPRESSED).*");
        all.add(new Sample(type, keyed, List.of(limits.split("\\|")), value));
    }

    private void numbers() {
        Map.of("TINYINT", 8, "SMALLINT", 16, "MEDIUMINT", 24, "INT", 32, "BIGINT", 64).entrySet().stream()
                .sorted(Map.Entry.comparingByValue())
                .forEach(type -> {
                    int unused = 64 - type.getValue();
                    add(
                            type.getKey(),
                            (Long.MIN_VALUE >> unused) + "|" + (Long.MAX_VALUE >> unused) + "|0|-1",
                            () -> "" + (random.nextLong() >> unused));
                    add(
                            type.getKey() + " UNSIGNED",
                            "0|" + Long.toUnsignedString(-1L >>> unused),
                            () -> Long.toUnsignedString(random.nextLong() >>> unused));
                });
        add("YEAR", "0|1901|2155|2000", () -> "" + random.nextInt(1901, 2156));
        add("BIGINT(25) ZEROFILL", "0|7|18446744073709551615", () -> digits(5));
        for (int[] size : new int[][] {{65, 30}, {65, 0}, {30, 30}, {1, 0}, {9, 0}, {18, 9}, {10, 2}, {5, 4}}) {
            String most = "0" + "9".repeat(size[0] - size[1]) + "." + "9".repeat(size[1]) + "0";
            add(
                    "DECIMAL(" + size[0] + "," + size[1] + ")",
                    most + "|-" + most + "|0|-0.5|-1e-" + size[1],
                    () -> (random.nextBoolean() ? "-0" : "0") + digits(random.nextInt(size[0] - size[1] + 1)) + "."
                            + digits(size[1]) + "0");
        }
        add("DECIMAL(65,30) ZEROFILL", "0|1.5|" + "9".repeat(35) + "." + "9".repeat(30), () -> digits(4));
        add(
                "FLOAT",
                "3.4028234663852886e38|-3.4028234663852886e38|1.4e-45|-1e-60|0.1|16777217|1e15",
                () -> "" + (double) Float.intBitsToFloat(random.nextInt() & 0xFEFF_FFFF));
        add(
                "DOUBLE",
                "1.7976931348623157e308|-1.7976931348623157e308|4.9e-324|-0e0|2.2250738585072014e-308|1e23|0.1|1e15|1e-15",
                () -> "" + Double.longBitsToDouble(random.nextLong() & 0xFFEF_FFFF_FFFF_FFFFL));
        add("FLOAT(10,2)", "99999999.99|-99999999.99|0.01|-0.001", () -> "" + random.nextGaussian() * 1e5);
        add("FLOAT(20,10) ZEROFILL", "0|0.3|9999999999", () -> "" + random.nextDouble());
        add("DOUBLE(16,4)", "999999999999.9999|-0.0001|-0.3", () -> "" + random.nextGaussian() * 1e9);
        add("DOUBLE(30,15)", "0.1|-0.1|999999999999999", () -> "" + random.nextGaussian() * 5);
        add("DOUBLE(40,17)", "0.1|-0.1", () -> "" + random.nextGaussian());
        add("DOUBLE(255,30)", "1e-30|-1e224", () -> "" + random.nextGaussian());
        add("BIT(1)", "0|1", () -> "1");
        add("BIT(13)", "0|8191|39|92", () -> "" + random.nextInt(8192));
        add("BIT(64)", "0|18446744073709551615|9223372036854775808", () -> Long.toUnsignedString(random.nextLong()));
    }

    private void times() {
        add(
                "DATE",
                "'0000-00-00'|'9999-12-31'|'0001-01-01'|'2023-02-31'|'2020-00-15'|'1582-10-10'",
                () -> "'" + date(1000, 9999) + "'");
        for (int scale = 0; scale <= 6; scale++) {
            String nines = "." + "9".repeat(scale) + "0".repeat(6 - scale);
            String least = scale == 0 ? ".0" : "." + "0".repeat(scale - 1) + "1";
            add(
                    "TIME(" + scale + ")",
                    "'-838:59:59'|'838:59:59'|'00:00:00'|'-00:00:01'|'-00:00:00" + least + "'|'-100:00:00" + nines
                            + "'",
                    () -> (random.nextBoolean() ? "'-" : "'") + clock(838) + "'");
            add(
                    "DATETIME(" + scale + ")",
                    "'0000-00-00'|'9999-12-31 23:59:59" + nines
                            + "'|'2023-02-31 01:02:03'|'2020-00-00 01:00:00'|'1582-10-10'",
                    () -> "'" + date(1000, 9998) + " " + clock(24) + "'");
            add(
                    "TIMESTAMP(" + scale + ") NULL",
                    "0|'1970-01-01 05:30:01'|'2038-01-19 08:44:07" + nines
                            + "'|'2023-10-29 06:30:00'|'2023-10-29 05:30:00'",
                    () -> "'" + date(1971, 2037) + " " + clock(24) + "'");
        }
    }

    private void strings() {
        String awkward = "''|'a '|' A'|'\\'\\\\\\0\\n\\Z\"%_?'";
        for (String set : List.of("utf8mb4", "utf8mb3", "latin1", "gbk", "sjis", "utf16", "utf16le", "utf32", "ucs2")) {
            Supplier<String> text = () -> "CONVERT('" + text() + "' USING " + set + ")";
            String own = set.equals("latin1")
                    ? "|_latin1 x'81FF8D27'"
                    : set.equals("gbk") ? "|_gbk x'BF5C27955C'" : set.equals("sjis") ? "|_sjis x'955C5C'" : "";
            add("CHAR(70) CHARACTER SET " + set, awkward + own + "|REPEAT('é', 70)", text);
            add("VARCHAR(20) CHARACTER SET " + set, awkward + own, text);
        }
        add("CHAR(255) CHARACTER SET utf8mb4", "REPEAT('😀', 255)|''", () -> "'" + text() + "'");
        add("VARCHAR(255) CHARACTER SET latin1", "REPEAT('é', 255)|''", this::bytes);
        add("VARCHAR(256) CHARACTER SET latin1", "REPEAT('é', 256)|''", this::bytes);
        add("TEXT CHARACTER SET utf16", awkward, () -> "'" + text() + "'");
        add("BINARY(12)", "''|x'6100'|x'6120'|REPEAT(x'FF', 12)|REPEAT(x'20', 12)", this::bytes);
        add("VARBINARY(300)", "''|x'6100'|x'6120'|x'E45C27'|REPEAT(x'5C', 300)", this::bytes);
        for (String size : List.of("TINY", "", "MEDIUM", "LONG")) {
            add(size + "BLOB", "''|REPEAT(x'27', " + (size.equals("TINY") ? 255 : 65_535) + ")", this::bytes);
            add(size + "TEXT CHARACTER SET utf8mb4", awkward, () -> "'" + text() + "'");
        }
        add(
                "ENUM('', 'a''b', '2', '1', 'c\\\\d', '😀', '😢') CHARACTER SET utf8mb4",
                "'wrong'|1|2|3|4|5|6|7",
                () -> "" + random.nextInt(8));
        add("ENUM('é', 'ü') CHARACTER SET utf16", "1|2", () -> "1");
        add("ENUM(" + members(300) + ")", "1|256|300", () -> "" + random.nextInt(1, 301));
        add(
                "SET(" + members(64) + ")",
                "0|18446744073709551615|9223372036854775808|9223372036854775809",
                () -> Long.toUnsignedString(random.nextLong()));
        add("SET(" + members(20) + ")", "0|1048575", () -> "" + random.nextInt(1 << 20));
    }

    private void special(ServerVersion server) {
        Supplier<String> point =
                () -> "ST_GeomFromText('POINT(" + random.nextDouble() + " " + random.nextDouble() + ")', 4326)";
        add(
                "GEOMETRY",
                "ST_GeomFromText('POLYGON((0 0,1 0,1 1,0 0))')|ST_GeomFromText('LINESTRING(1 2,3 4)', 3857)",
                point);
        add(server.mariaDb() ? "POINT" : "POINT SRID 4326", point.get(), point);
        if (server.mariaDb()) {
            add("INET4", "'0.0.0.0'|'255.255.255.255'|'1.0.0.0'", () -> "'10.0.0." + random.nextInt(256) + "'");
            add("INET6", "'::'|'ffff::'|'::ffff:1.2.3.4'", () -> "'1::" + digits(4) + "'");
            add(
                    "UUID",
                    "'00000000-0000-0000-0000-000000000000'|'123e4567-e89b-12d3-a456-426655440000'|'123e4567-e89b-42d3-a456-426655440000'",
                    () -> "'" + digits(8) + "-0000-" + random.nextInt(1, 8) + "000-9000-" + digits(12) + "'");
            add("VARCHAR(255) COMPRESSED CHARACTER SET latin1", "''|REPEAT('a', 255)", this::bytes);
            add("BLOB COMPRESSED", "''|REPEAT('ab', 30000)", this::bytes);
            add("JSON", "'{\"b\":1.10,  \"a\":[]}'", () -> "JSON_ARRAY('" + text() + "')");
        } else {
            add(
                    "JSON",
                    "'null'|'{}'|'[]'|'\"\"'|'-0.0'|'[1e308, 5e-324, 1e23, 4294967295, 4294967296, -2147483649, 18446744073709551615]'"
                            + "|JSON_ARRAY(REPEAT('x', 70000), -1, 65535, 70000, CAST(70000 AS UNSIGNED))|JSON_OBJECT('k', REPEAT('x', 70000), '', -2, 'i', -70000)"
                            + "|JSON_QUOTE(CONVERT(x'00011F7F225C2F080C0A0D09' USING utf8mb4))|JSON_ARRAY(1/3, 1.0/3/3/3/3/3/3/3/3/3, CAST(REPEAT('b', 100) AS BINARY))",
                    () -> "CAST(" + document(0) + " AS JSON)");
            if (server.id() >= 90_000) {
                add(
                        "VECTOR(3)",
                        "TO_VECTOR('[3.4e38,-0,1e-37]')|TO_VECTOR('[1]')",
                        () -> "TO_VECTOR('[" + random.nextFloat() + ",1,2]')");
            }
        }
        add("VARCHAR(10) CHARACTER SET cp1251", "'я'", this::bytes);
    }

    private String document(int depth) {
        return switch (random.nextInt(depth == 0 ? 2 : depth > 3 ? 9 : 11) + (depth > 3 ? 2 : 0)) {
            case 0 ->
                IntStream.range(0, random.nextInt(6))
                        .mapToObj(i -> document(depth + 1))
                        .collect(joining(",", "JSON_ARRAY(", ")"));
            case 1 ->
                IntStream.range(0, random.nextInt(6))
                        .mapToObj(i -> "'" + text() + "'," + document(depth + 1))
                        .collect(joining(",", "JSON_OBJECT(", ")"));
            case 2 -> "'" + text() + "'";
            case 3 -> "" + (random.nextLong() >> random.nextInt(64));
            case 4 -> "CAST(" + Long.toUnsignedString(random.nextLong() >>> random.nextInt(64)) + " AS UNSIGNED)";
            case 5 -> "CAST('" + random.nextGaussian() * Math.pow(10, random.nextInt(-20, 20)) + "' AS DOUBLE)";
            case 6 -> "CAST(-" + digits(5) + "." + digits(3) + " AS DECIMAL(20," + random.nextInt(4) + "))";
            case 7 ->
                List.of(
                                        "DATE'" + date(1000, 9999),
                                        "TIME'-" + clock(838),
                                        "TIMESTAMP'" + date(1000, 9999) + " " + clock(24))
                                .get(random.nextInt(3))
                        + "'";
            case 8 -> bytes();
            case 9 -> digits(random.nextInt(1, 8)) + "." + digits(random.nextInt(1, 7)) + "e0";
            default -> List.of("TRUE", "FALSE", "NULL").get(random.nextInt(3));
        };
    }

    private static String members(int count) {
        return IntStream.range(0, count).mapToObj(i -> "'m" + i + "'").collect(joining(","));
    }

    private String digits(int count) {
        return random.ints(count, 0, 10).mapToObj(Integer::toString).collect(joining());
    }

    private String date(int firstYear, int lastYear) {
        return random.nextInt(firstYear, lastYear + 1) + "-" + random.nextInt(1, 13) + "-" + random.nextInt(1, 29);
    }

    private String clock(int hours) {
        return random.nextInt(hours) + ":" + random.nextInt(60) + ":" + random.nextInt(60) + "." + digits(6);
    }

    private String text() {
        List<String> characters = List.of("a", "B", " ", "é", "表", "😀", "''", "\\\\", "\\0", "\"", "€");
        return random.ints(random.nextInt(10), 0, characters.size())
                .mapToObj(characters::get)
                .collect(joining());
    }

    private String bytes() {
        byte[] bytes = new byte[random.nextInt(11)];
        random.nextBytes(bytes);
        return "x'" + HexFormat.of().formatHex(bytes) + "'";
    }
}
