package io.bdrproxy.it.links;

import static io.bdrproxy.it.harness.Queries.execute;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.bdrproxy.admin.sandbox.ServerKind;
import io.bdrproxy.it.harness.Database;
import io.bdrproxy.it.harness.EachKind;
import io.bdrproxy.it.harness.Queries;
import io.bdrproxy.policy.ddl.ObjectName;
import io.bdrproxy.replicator.Stop;
import io.bdrproxy.replicator.value.CharacterSet;
import io.bdrproxy.replicator.value.Row;
import io.bdrproxy.replicator.write.Pipe;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Rows go by column name into a table that is defined otherwise, or stop. */
class MappingIT {
    @EachKind
    void widerAndReorderedColumnsTakeTheSameValues(ServerKind kind) throws Exception {
        try (var copier = new Copier(kind)) {
            for (boolean replayed : List.of(false, true)) {
                String table = "t" + replayed;
                copier.create(
                        table,
                        "(id INT UNSIGNED PRIMARY KEY, a INT, b DECIMAL(4,1), c FLOAT, d TIME, e DATE, f BIT(3), g CHAR(3) CHARACTER SET latin1,"
                                + " h VARCHAR(3) CHARACTER SET gbk, i BINARY(2), j ENUM(x'F09F9880', x'F09F98A2', 'c'), k SET('a', 'b')) CHARACTER SET utf8mb4",
                        "(added INT NOT NULL DEFAULT 7, K SET('c', 'b', 'a'), j ENUM(x'F09F98A2', 'c', x'F09F9880'), i BLOB, h TEXT CHARACTER SET utf16, g VARCHAR(3), f BIT(20),"
                                + " e DATETIME(2), d TIME(3), c DOUBLE, b DECIMAL(9,3), a DECIMAL(12,2), id BIGINT PRIMARY KEY) CHARACTER SET utf8mb4",
                        replayed);
                copier.copy(
                        "INSERT INTO " + table
                                + " VALUES (4294967295, -2147483648, -1.5, 0.5, '-01:00:00', '2020-01-02', 5, '€é', '表', 'a', '😀', 'a')");
                assertThat(Queries.value(
                                copier.target,
                                "SELECT CONCAT_WS('|', added, id, a, b, c, d, e, HEX(f + 0), g, CONVERT(h USING utf8mb4), HEX(i), j, k) FROM "
                                        + table))
                        .isEqualTo(
                                "7|4294967295|-2147483648.00|-1.500|0.5|-01:00:00.000|2020-01-02 00:00:00.00|5|€é|表|6100|😀|a");
                execute(
                        copier.target,
                        "DROP TRIGGER IF EXISTS " + table + "UPDATE",
                        "UPDATE " + table + " SET added = 8");
                copier.copy("UPDATE " + table + " SET j = 2, k = 'a,b'", "UPDATE " + table + " SET id = 1");
                assertThat(Queries.value(copier.target, "SELECT CONCAT_WS('|', added, id, j, k) FROM " + table))
                        .isEqualTo("8|1|😢|b,a");
            }
        }
    }

    @EachKind
    void whatCouldChangeAValueStops(ServerKind kind) throws Exception {
        try (var copier = new Copier(kind)) {
            int count = 0;
            for (String pair : List.of(
                    "BIGINT|INT|1",
                    "INT|INT UNSIGNED|1",
                    "INT UNSIGNED|INT|1",
                    "DECIMAL(5,2)|DECIMAL(9,1)|1",
                    "DOUBLE|FLOAT|1",
                    "FLOAT|FLOAT(5,1)|0.25",
                    "DATETIME(3)|DATETIME|0",
                    "DATETIME|TIMESTAMP NULL|0",
                    "VARCHAR(5)|CHAR(5)|1",
                    "VARCHAR(5)|VARCHAR(4)|1",
                    "BINARY(2)|BINARY(3)|1",
                    "TEXT|BLOB|1",
                    "TEXT CHARACTER SET utf8mb4|TEXT CHARACTER SET latin1|'表'",
                    "TEXT CHARACTER SET utf8mb4|TEXT CHARACTER SET utf8mb3|'😀'",
                    "TINYTEXT CHARACTER SET latin1|TINYTEXT CHARACTER SET utf8mb4|REPEAT('é', 200)",
                    "ENUM('a', '1')|ENUM('a', 'b')|2",
                    "INT|INT NOT NULL|NULL")) {
                List<String> parts = List.of(pair.split("\\|"));
                String table = "t" + count++;
                copier.create(table, "(odd " + parts.get(0) + ")", "(odd " + parts.get(1) + ")", false);
                assertThatThrownBy(
                                () -> copier.copy("INSERT INTO " + table + " VALUES (" + parts.get(2) + ")"),
                                "%s",
                                pair)
                        .isInstanceOf(Stop.class)
                        .hasMessageContaining(table + ".odd");
            }
            copier.create("lacking", "(a INT, odd INT)", "(a INT)", false);
            assertThatThrownBy(() -> copier.copy("INSERT INTO lacking VALUES (1, 2)"))
                    .hasMessageContaining("odd, which the target lacks");

            execute(copier.target, "CREATE VIEW v AS SELECT 1", "CREATE TABLE m (a INT) ENGINE = MyISAM");
            assertThatThrownBy(copier.table("v")::requireWritable).hasMessageContaining("is a view");
            assertThatThrownBy(copier.table("m")::requireWritable).hasMessageContaining("MyISAM");
            assertThat(copier.tables.find(
                            new ObjectName(copier.table("m").name().schema(), "none")))
                    .isEmpty();
            if (copier.pipe.server().mariaDb()) {
                execute(copier.target, "CREATE TABLE h (a INT) WITH SYSTEM VERSIONING", "CREATE SEQUENCE s");
                assertThatThrownBy(copier.table("h")::requireWritable).hasMessageContaining("system-versioned");
                assertThat(copier.table("s").isSequence()).isTrue();
            }
        }
    }

    @Test
    void jsonCrossesBetweenTheKinds() throws Exception {
        for (ServerKind from : ServerKind.values()) {
            Database to = Database.shared(from == ServerKind.MYSQL ? ServerKind.MARIADB : ServerKind.MYSQL);
            try (var copier = new Copier(
                    Database.shared(from),
                    to,
                    new Pipe(Copier.service(to.root()).getConnection()),
                    "root")) {
                copier.create("t", "(id INT PRIMARY KEY, j JSON)", false);
                Row row = copier.copy(
                                "INSERT INTO t VALUES (1, '{\"bb\":[1.5,\"\\\\ud83d\\\\ude00\\\\n\"],  \"c\":18446744073709551615}')")
                        .getFirst()
                        .after();
                assertThat(Queries.value(copier.target, "SELECT j FROM t"))
                        .isEqualTo("{\"c\": 18446744073709551615, \"bb\": [1.5, \"😀\\n\"]}");
                assertThat(copier.table("t").describeKey(row)).isEqualTo("{\"id\": 1}");
            }
        }
    }

    @EachKind
    void aDescriptionIsWholeAndExact(ServerKind kind) throws Exception {
        try (var copier = new Copier(kind)) {
            copier.create(
                    "t",
                    "(`a\"` INT, b TEXT CHARACTER SET latin1, c BLOB, d ENUM('x'), e SET('x', 'y'), f FLOAT, g DATE, h YEAR, i INT)",
                    false);
            Row row = copier.copy("INSERT INTO t VALUES (1, 'é\\n', x'00FF', 'x', 3, 0.1, 0, 0, NULL)")
                    .getFirst()
                    .after();
            assertThat(copier.table("t").describe(row)).isEqualTo("""
                    {"a\\"": 1, "b": "é\\n", "c": "0x00FF", "d": "x", "e": "x,y", "f": 0.10000000149011612, "g": "0000-00-00", "h": 0, "i": null}""");
        }
    }

    @EachKind
    void characterSetsAreTheServers(ServerKind kind) throws Exception {
        try (Connection connection = Database.shared(kind).root().connect()) {
            String collations = kind == ServerKind.MARIADB ? "COLLATION_CHARACTER_SET_APPLICABILITY" : "COLLATIONS";
            for (List<String> row :
                    Queries.rows(connection, "SELECT ID, CHARACTER_SET_NAME FROM information_schema." + collations)) {
                assertThat(CharacterSet.ofCollation(Integer.parseInt(row.getFirst())))
                        .as("%s", row)
                        .isPresent()
                        .isEqualTo(CharacterSet.named(row.getLast()));
            }
            String everyCharacter = IntStream.range(1, 0xFFFE)
                    .filter(code -> code != '\n' && !Character.isSurrogate((char) code))
                    .mapToObj(Character::toString)
                    .collect(joining("\n"));
            execute(connection, "SET sql_mode = '', @all = " + Pipe.text(everyCharacter));
            List<String> wrong = new ArrayList<>();
            for (List<String> row : Queries.rows(
                    connection, "SELECT CHARACTER_SET_NAME, MAXLEN FROM information_schema.CHARACTER_SETS")) {
                CharacterSet set = CharacterSet.named(row.getFirst()).orElseThrow();
                assertThat(set.longest()).isEqualTo(Integer.parseInt(row.getLast()));
                if (set.isConvertible()
                        && set.extendsAscii()
                        && !disagreements(connection, set, everyCharacter).isEmpty()) {
                    wrong.add(set + " " + disagreements(connection, set, everyCharacter));
                }
            }
            assertThat(wrong).isEmpty();
        }
    }

    /** Where the server has a character, we may refuse it, but must not make another of it. */
    private static List<String> disagreements(Connection connection, CharacterSet set, String everyCharacter)
            throws SQLException {
        String hex = Queries.value(connection, "SELECT HEX(CONVERT(@all USING " + set + "))");
        String[] codes = new String(HexFormat.of().parseHex(hex), ISO_8859_1).split("\n", -1);
        List<String> wrong = new ArrayList<>();
        for (int i = 0; i < codes.length; i++) {
            String character = everyCharacter.substring(2 * i, 2 * i + 1);
            byte[] code = codes[i].getBytes(ISO_8859_1);
            boolean differs = !codes[i].equals("?")
                    && (set.decode(code).filter(ours -> !ours.equals(character)).isPresent()
                            || set.encode(character)
                                    .filter(ours -> !Arrays.equals(ours, code))
                                    .isPresent());
            if (differs && wrong.size() < 5) {
                wrong.add(Integer.toHexString(character.charAt(0)));
            }
        }
        return wrong;
    }
}
