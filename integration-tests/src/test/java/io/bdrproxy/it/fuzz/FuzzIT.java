package io.bdrproxy.it.fuzz;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.bdrproxy.admin.sandbox.ServerKind;
import io.bdrproxy.it.ddl.Case;
import io.bdrproxy.it.harness.Command;
import io.bdrproxy.it.harness.Result;
import io.bdrproxy.policy.lex.CharacterSet;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Runs Jazzer on one target after another. What it has learnt stays in {@code target/fuzz} for the next run. */
@Tag("fuzz")
class FuzzIT {
    private static final int SECONDS = Integer.getInteger("bdr.fuzz.seconds", 60);
    private static final int MOST_FINDINGS = 20;

    /** They look for injections, not for a parser's faults, and are slow to set up. */
    private static final String SANITIZERS = """
            BigDecimal ClojureLangHooks Deserialization ExpressionLanguageInjection FilePathTraversal LdapInjection
            NamingContextLookup OsCommandInjection ReflectiveCall RegexInjection RegexRoadblocks
            ScriptEngineInjection ServerSideRequestForgery SqlInjection TemplateInjection UnsafeSanitizer
            XPathInjection XmlParserSsrfGuidance""";

    private static final Pattern WORD = Pattern.compile("[A-Za-z_][\\w]{1,30}");
    private static final Pattern TOTALS = Pattern.compile("Done \\d+ runs in \\d+ second");

    static Stream<Target> targets() {
        String wanted = System.getProperty("bdr.fuzz.targets", ".*").replace(',', '|');
        return Stream.of(Target.values()).filter(target -> target.label().matches(wanted));
    }

    @ParameterizedTest
    @MethodSource("targets")
    @Timeout(value = 7, unit = TimeUnit.DAYS)
    void jazzerFindsNoFault(Target target) throws IOException {
        Path directory = Path.of("target", "fuzz", target.label()).toAbsolutePath();
        Path findings = Files.createTempDirectory(Files.createDirectories(directory), "findings");
        prepare(target, directory);

        Result result = jazzer(target, findings).directory(directory).run();

        Files.writeString(directory.resolve("jazzer.log"), result.err());
        assertThat(inputsIn(findings))
                .as(
                        "inputs that fail, as lines for fuzz/%s.txt; %s/jazzer.log has the causes",
                        target.label(), directory)
                .isEmpty();
        Matcher totals = TOTALS.matcher(result.err());
        assertThat(totals.find()).as("Jazzer ran to its end: %s", result.err()).isTrue();
        System.out.println(target.label() + ": " + totals.group() + "s");
    }

    private static void prepare(Target target, Path directory) throws IOException {
        List<String> seeds = new ArrayList<>(Seeds.lines(target));
        if (target == Target.SQL || target == Target.SCRIPT) {
            // Digits first, which choose the server, the mode and the character set.
            Map.of(ServerKind.MYSQL, "000", ServerKind.MARIADB, "100")
                    .forEach((kind, dialect) -> Stream.concat(
                                    Case.samples(kind).stream(), Case.spellings(kind).stream())
                            .forEach(sample -> seeds.add(
                                    dialect + Seeds.encode(sample.sql().getBytes(UTF_8)))));
        }
        Path corpus = Files.createDirectories(directory.resolve("corpus"));
        for (int i = 0; i < seeds.size(); i++) {
            Files.write(corpus.resolve("seed-" + i), Seeds.decode(seeds.get(i)));
        }
        Stream<String> words = WORD.matcher(target.readsSql() ? String.join(" ", seeds) : "null true false")
                .results()
                .map(MatchResult::group);
        Files.write(
                directory.resolve("words"),
                words.distinct().map(word -> "\" " + word + " \"").toList());
    }

    private static Command jazzer(Target target, Path findings) {
        return Command.of(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-Xmx1g",
                        Command.QUICK_START,
                        "-XX:+UseSerialGC",
                        "-XX:-OmitStackTraceInFastThrow",
                        "-XX:+EnableDynamicAgentLoading",
                        "--enable-native-access=ALL-UNNAMED",
                        "-D" + JazzerEntry.PROPERTY + "=" + target,
                        "-cp",
                        System.getProperty("java.class.path"),
                        "com.code_intelligence.jazzer.Jazzer",
                        "--target_class=" + JazzerEntry.class.getName(),
                        "--instrumentation_includes=io.bdrproxy.**",
                        "--custom_hook_includes=io.bdrproxy.**",
                        "--disabled_hooks="
                                + SANITIZERS
                                        .replaceAll("\\w+", "com.code_intelligence.jazzer.sanitizers.$0")
                                        .replaceAll("\\s", ":"),
                        // Tracing a switch on the character set's name, for each byte, would count as our allocation.
                        "--instrumentation_excludes=io.bdrproxy.it.**:" + CharacterSet.class.getName(),
                        // The lexer compares every byte, and the words come from the dictionary.
                        "--trace=" + (target.readsSql() ? "cov" : "cov:cmp"),
                        "--keep_going=" + MOST_FINDINGS,
                        "-artifact_prefix=" + findings + "/",
                        "-max_total_time=" + SECONDS,
                        "-max_len=2048",
                        "-timeout=60",
                        "-dict=words",
                        "corpus")
                .timeout(Duration.ofSeconds(SECONDS).plusMinutes(5));
    }

    private static List<String> inputsIn(Path findings) throws IOException {
        List<String> lines = new ArrayList<>();
        try (Stream<Path> files = Files.list(findings)) {
            for (Path file : files.toList()) {
                lines.add(Seeds.encode(Files.readAllBytes(file)));
            }
        }
        return lines;
    }
}
