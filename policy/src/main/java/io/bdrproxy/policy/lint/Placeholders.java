package io.bdrproxy.policy.lint;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.bdrproxy.policy.lex.Sql;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Puts values in the place of {@code ${name}}, and a stand-in that reads as a name wherever a value is not known. */
public final class Placeholders {
    private static final String STAND_IN = "bdr_unknown_";

    /** Stands for a piece of text that the server computes. */
    static final String COMPUTED = STAND_IN + "0_";

    private static final Pattern PLACEHOLDER = Pattern.compile("\\$\\{([\\w.:-]{1,200})}");
    private static final Pattern STAND_INS = Pattern.compile(STAND_IN + "(\\d{1,9})_", Pattern.CASE_INSENSITIVE);

    private final Map<String, String> values = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    private final Map<String, String> standIns = new HashMap<>();
    private final List<String> shown = new ArrayList<>(List.of("<computed>"));

    /** The first value of a name holds. Lines are joined, so that the statement's own keep their numbers. */
    public void define(String name, String value) {
        values.putIfAbsent(name, new String(value.replaceAll("\\R", " ").getBytes(UTF_8), ISO_8859_1));
    }

    /** Latin-1 carries any bytes through unchanged. */
    public Sql fill(Sql sql) {
        String text = new String(sql.toBytes(), ISO_8859_1);
        if (!text.contains("${")) {
            return sql;
        }
        byte[] filled = PLACEHOLDER
                .matcher(text)
                .replaceAll(match -> Matcher.quoteReplacement(value(match.group(1))))
                .getBytes(ISO_8859_1);
        return new Sql(filled, 0, filled.length, sql.dialect());
    }

    private String value(String name) {
        String value = values.get(name);
        return value != null
                ? value
                : standIns.computeIfAbsent(name, unknown -> {
                    shown.add("${" + name + "}");
                    return STAND_IN + (shown.size() - 1) + "_";
                });
    }

    /** The text with each stand-in as its author wrote it. */
    String restore(String text) {
        return STAND_INS.matcher(text).replaceAll(match -> {
            int index = Integer.parseInt(match.group(1));
            return Matcher.quoteReplacement(index < shown.size() ? shown.get(index) : match.group());
        });
    }

    static Optional<String> standIn(String text) {
        return STAND_INS.matcher(text).results().map(MatchResult::group).findFirst();
    }
}
