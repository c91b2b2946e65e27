package io.bdrproxy.it.ddl;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.bdrproxy.admin.sandbox.ServerKind;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Makes random runs of tokens from the rules in {@code ddl/grammar.txt}. */
final class Grammar {
    private static final Pattern REFERENCE = Pattern.compile("<([\\w?]+)>");
    private static final Pattern FOR_ONE_SERVER = Pattern.compile("(mysql|mariadb): (.*)");

    private final Map<String, List<String>> rules = new HashMap<>();

    Grammar(ServerKind kind) throws IOException {
        List<String> choices = new ArrayList<>();
        try (InputStream file = Grammar.class.getResourceAsStream("/ddl/grammar.txt")) {
            for (String line : new String(file.readAllBytes(), UTF_8).lines().toList()) {
                if (line.startsWith(" ")) {
                    Stream.of(line.split("\\|", -1))
                            .flatMap(choice -> suited(choice.strip(), kind))
                            .forEach(choices::add);
                } else if (line.matches("[\\w?]+")) {
                    choices = rules.computeIfAbsent(line, name -> new ArrayList<>());
                }
            }
        }
    }

    private static Stream<String> suited(String choice, ServerKind kind) {
        Matcher limited = FOR_ONE_SERVER.matcher(choice);
        if (!limited.matches()) {
            return Stream.of(choice);
        }
        return Case.suits(limited.group(1), kind) ? Stream.of(limited.group(2)) : Stream.empty();
    }

    List<String> expand(String rule, Random random) {
        List<String> choices = requireNonNull(rules.get(rule), rule);
        List<String> tokens = new ArrayList<>();
        for (String token : choices.get(random.nextInt(choices.size())).split(" ", -1)) {
            Matcher reference = REFERENCE.matcher(token);
            if (reference.matches()) {
                tokens.addAll(expand(reference.group(1), random));
            } else if (!token.isEmpty()) {
                tokens.add(token.replace('~', ' '));
            }
        }
        return tokens;
    }
}
