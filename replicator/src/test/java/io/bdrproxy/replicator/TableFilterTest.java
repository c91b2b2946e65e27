package io.bdrproxy.replicator;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.bdrproxy.policy.ddl.ObjectName;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class TableFilterTest {
    @Test
    void carriesEverythingButTheServersAndTheSitesOwnByDefault() {
        TableFilter all = TableFilter.of(List.of(), List.of());
        assertThat(all.carries(new ObjectName("shop", "orders"))).isTrue();
        for (String schema : List.of("_bdr", "mysql", "sys", "performance_schema", "INFORMATION_SCHEMA")) {
            assertThat(all.carries(new ObjectName(schema, "t"))).isFalse();
            assertThat(TableFilter.only(List.of(schema)).carriesSchema(schema)).isFalse();
        }
        assertThat(TableFilter.only(List.of()).carries(new ObjectName("shop", "orders")))
                .isFalse();
    }

    @Test
    void leavingOutWinsOverIncluding() {
        TableFilter filter = TableFilter.of(List.of("shop", "crm.people", "log", "hr"), List.of("shop.tmp_*", "log.*"));
        assertThat(Stream.of("shop.orders", "SHOP.Orders", "shop.tmp_1", "shop.tmpx", "crm.people", "crm.x", "log.x")
                        .filter(name ->
                                filter.carries(new ObjectName(name.split("\\.", 2)[0], name.split("\\.", 2)[1]))))
                .containsExactly("shop.orders", "SHOP.Orders", "shop.tmpx", "crm.people");
        List<String> schemas = List.of("shop", "crm", "log", "hr", "other");
        assertThat(schemas.stream().filter(filter::carriesSchema)).containsExactly("shop", "crm", "hr");
        assertThat(schemas.stream().filter(filter::carriesWholeSchema)).containsExactly("hr");
    }

    @Test
    void starsMatchAsARegularExpressionWould() {
        var random = new Random(4);
        for (int i = 0; i < 5000; i++) {
            String glob = word(random, "ab*");
            String name = word(random, "ab");
            assertThat(TableFilter.only(List.of("s." + glob)).carries(new ObjectName("s", name)))
                    .as("%s on %s", glob, name)
                    .isEqualTo(name.matches(glob.replace("*", ".*")));
        }
    }

    private static String word(Random random, String letters) {
        return random.ints(1 + random.nextInt(6), 0, letters.length())
                .mapToObj(index -> letters.substring(index, index + 1))
                .collect(joining());
    }

    @Test
    void backticksMakeEveryCharacterStandForItself() {
        TableFilter filter = TableFilter.only(List.of("`a.b`.`c``*`"));
        assertThat(filter.carries(new ObjectName("a.b", "c`*"))).isTrue();
        assertThat(filter.carries(new ObjectName("a.b", "c`d"))).isFalse();
    }

    @Test
    void namesAMalformedPattern() {
        for (String pattern : List.of("", "a.", ".a", "a.b.c", "`a", "shop.tmp%", "a, b", "a b")) {
            assertThatThrownBy(() -> TableFilter.of(List.of(), List.of(pattern)))
                    .isInstanceOf(IllegalArgumentException.class)
                    .hasMessageContaining("'" + pattern + "'");
        }
    }

    @Test
    void carriesLiquibasesLockTableButNotItsRow() {
        TableFilter all = TableFilter.of(List.of(), List.of());
        assertThat(all.carries(new ObjectName("shop", "DATABASECHANGELOGLOCK"))).isTrue();
        assertThat(all.carriesRows(new ObjectName("shop", "databasechangeloglock")))
                .isFalse();
        assertThat(all.carriesRows(new ObjectName("shop", "DATABASECHANGELOG"))).isTrue();
    }
}
