package io.bdrproxy.admin.config;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import io.bdrproxy.cluster.election.ClusterDocument;
import io.bdrproxy.cluster.election.Roster;
import io.bdrproxy.cluster.election.Roster.Member;
import io.bdrproxy.cluster.service.Address;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class DocumentFormatTest {
    private static final DocumentFormat FORMAT = new DocumentFormat();

    /** Four lines, which end among east's servers. */
    private static final String BASE = """
            sites:
              east:
                servers:
                  e1: {address: db1.example, master: true}
            """;

    /** In each, «a|b» is a while e1 is master, and b once e2 is. */
    private static final List<String> LAYOUTS = List.of(
            """
            # 🐘 master: true is for the agents to move
            sites:
              west:
                servers:
                  e2: {address: w2, master: false}
                  e1: {address: w1, master: true}
              east:   # 𝔈ast
                servers:
                  e1:
                    master: «yes|false»   # true until further notice
                    address: a

                  e2:
                    address: b  # 🐬«|
                    master: true»
                    # master_weight: 5
                  e3:
                    address: c
                    master: No
            """,
            "sites: {east: {servers: {e1: {address: a, master: «'true'|false»}, e2: {address: 'b'«|, master: true», }}}}",
            "sites:\n east:\n  servers:\n   e2: {address: b, master: «OFF|true»}\n   e1: {address: a, master: «True|false»}",
            "---\nsites:\n east:\n  servers:\n   e1: {address: a}\n   e2:\n    address: b«|\n    master: true»",
            """
            sites:
              east:
                servers:
                  e2:
                    address: >-
                      b«|
                    master: true»
                  e1:
                    master: «>-
                      true|false»
                    address: a
            """,
            """
            {"sites":{"east":{"servers":{"e1":{"address":"a","master":«true|false»},\
            "e2":{"address":"b","master_weight":7«|, "master": true»}}}}}""",
            """
            {
            \t"sites": {"east": {"servers": {
            \t\t"e1": {"address": "a", "master":\t«true|false»},
            \t\t"e2": {
            \t\t\t"address": "b"«|, "master": true»
            \t\t}
            \t}}}
            }
            """);

    @Test
    void readsEveryKeyAndKeepsTheServersOrder() {
        ClusterDocument document = FORMAT.read(BASE + """
                      a2: {address: '[::1]:3307', master_weight: 20, switchover_delay: 1500ms}
                  servers:
                    servers:
                      sites: {address: 10.0.2.1:3306, switchover_delay: 0, master: true}
                """);

        assertThat(document.site("east").members())
                .containsExactly(
                        new Member("e1", new Address("db1.example", 3306), 0, Duration.ofSeconds(10), true),
                        new Member("a2", new Address("::1", 3307), 20, Duration.ofMillis(1500), false));
        assertThat(document.site("servers").members())
                .containsExactly(new Member("sites", new Address("10.0.2.1", 3306), 0, Duration.ZERO, true));
        assertThat(document.site("north").members()).isEmpty();
    }

    static Stream<Arguments> mistakes() {
        String e2 = BASE + "      e2: ";
        String twin = "line 5: sites.east.servers.e2.address is that of e1 too";
        return Stream.of(
                arguments("", "is empty; it needs at least sites"),
                arguments("# nothing", "is empty"),
                arguments("hunter2", "must hold 'key: value' lines"),
                arguments("sites: {}", "line 1: sites must hold names"),
                arguments("sites: [east]", "line 1: sites must hold names"),
                arguments("east: {}", "unknown key 'east' in the document; its keys are sites"),
                arguments("sites: {east: {}}", "sites.east.servers is missing"),
                arguments("sites: {east: {e1: {address: a}}}", "unknown key 'e1' in sites.east; its keys are servers"),
                arguments("sites: {east: {servers: {}}}", "sites.east.servers must hold names"),
                arguments(
                        e2 + "{address: b, master: yes}",
                        "line 5: sites.east.servers.e2.master is true, as it is for e1; a site cannot have two masters"),
                arguments(e2 + "{address: b, password: hunter2}", "the document holds no password"),
                arguments(BASE + "password: hunter2", "the document holds no password"),
                arguments(
                        e2 + "{address: 'bdr:hunter2@b:3306'}", "line 5: sites.east.servers.e2.address must be a host"),
                arguments(e2 + "{address: 'b:0'}", "must be a host and a port"),
                arguments(e2 + "{address: '${HOST}'}", "the cluster document takes no environment variables"),
                arguments(e2 + "{master_weight: 1}", "line 5: sites.east.servers.e2.address is missing"),
                arguments(e2, "line 5: sites.east.servers.e2 is empty"),
                arguments(e2 + "{address: db1.example:3306}", twin),
                arguments(e2 + "{address: DB1.Example.}", twin),
                arguments(e2.replace("db1.example", "'[::1]'") + "{address: '[0:0::1]'}", twin),
                arguments(BASE + "  west: {servers: {w1: {address: db1.example}}}", "is that of e1 too"),
                arguments(BASE + "      e1: {address: b}", "line 5: sites.east.servers.e1 is given twice"),
                arguments(BASE + "  east: {servers: {e2: {address: b}}}", "line 5: sites.east is given twice"),
                arguments(e2 + "{address: b, master: no, master: no}", "master is given twice"),
                arguments(BASE + "      e/2: {address: b}", "line 5: a name in sites.east.servers must be"),
                arguments(
                        e2 + "{address: b, weight: 1}",
                        "unknown key 'weight' in sites.east.servers.e2; its keys are address, master_weight"),
                arguments(e2 + "{address: b, master_weight: -1}", "master_weight must be a whole number"),
                arguments(e2 + "{address: b, master_weight: 1.5}", "master_weight must be a whole number"),
                arguments(e2 + "{address: b, switchover_delay: soon}", "switchover_delay must be a time from 0s"),
                arguments(e2 + "{address: b, master: 1}", "master must be true or false"),
                arguments(e2 + "{address: b", "not valid YAML"),
                arguments(BASE + "\te2: {address: b}", "line 5: not valid YAML: it is indented with a tab"),
                arguments(e2 + "&a {address: b}", "anchors and aliases are not supported"),
                arguments(BASE + "---\n" + BASE, "a second YAML document begins"),
                arguments("[".repeat(100_000), "nested more than"),
                arguments(
                        BASE
                                + IntStream.range(0, 32)
                                        .mapToObj(i -> "      s" + i + ": {address: s" + i + "}\n")
                                        .collect(joining()),
                        "has more than 32 servers"));
    }

    @ParameterizedTest(name = "{1}")
    @MethodSource("mistakes")
    void aMistakeIsNamedInOneLineThatShowsNoPassword(String text, String expected) {
        assertThatThrownBy(() -> FORMAT.read(text))
                .isInstanceOf(IllegalArgumentException.class)
                .message()
                .startsWith("the cluster document")
                .contains(expected)
                .doesNotContain("hunter2", "\n");
    }

    static Stream<String> layouts() {
        return LAYOUTS.stream().flatMap(text -> Stream.of(text, text.replace("\n", "\r\n"), "\uFEFF" + text));
    }

    @ParameterizedTest(name = "{index}")
    @MethodSource("layouts")
    void aNewMasterChangesOnlyTheFlags(String layout) {
        String after = side(layout, 2);

        assertThat(FORMAT.withMaster(side(layout, 1), "east", "e2")).isEqualTo(after);
        assertThat(FORMAT.withMaster(after, "east", "e2")).isEqualTo(after);
    }

    @Test
    void aDamagedDocumentIsRefusedOrCanTakeAnyMaster() {
        var random = new Random(6);
        String marks = " \t\n\r#:,{}[]'\"?-|>\u0085\u2028a1";
        int valid = 0;
        for (int round = 0; round < 4_000; round++) {
            var text = new StringBuilder(side(LAYOUTS.get(round % LAYOUTS.size()), 1));
            for (int i = random.nextInt(2); i >= 0; i--) {
                int at = text.offsetByCodePoints(0, random.nextInt(text.codePointCount(0, text.length())));
                text.insert(at, marks.charAt(random.nextInt(marks.length())));
            }
            ClusterDocument before;
            try {
                before = FORMAT.read(text.toString());
            } catch (IllegalArgumentException refused) {
                assertThat(refused).hasMessageStartingWith("the cluster document");
                continue;
            }
            for (Member master : before.site("east").members()) {
                valid++;
                Map<String, Roster> sites = new HashMap<>(before.sites());
                sites.put(
                        "east",
                        new Roster(before.site("east").members().stream()
                                .map(old -> new Member(
                                        old.name(), old.address(), old.weight(), old.delay(), old.equals(master)))
                                .toList()));
                String edited = FORMAT.withMaster(text.toString(), "east", master.name());
                assertThatCode(() -> assertThat(FORMAT.read(edited).sites()).isEqualTo(sites))
                        .as(edited)
                        .doesNotThrowAnyException();
            }
        }
        assertThat(valid).isGreaterThan(500);
    }

    private static String side(String layout, int side) {
        return layout.replaceAll("«([^|]*)\\|([^»]*)»", "$" + side);
    }
}
