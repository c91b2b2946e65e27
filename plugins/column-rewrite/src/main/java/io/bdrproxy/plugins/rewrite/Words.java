package io.bdrproxy.plugins.rewrite;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A stretch of SQL as tokens, without comments. A bracket with all that it holds is one token. */
record Words(String sql, List<Token> tokens) {
    private static final int DEEPEST = 200;

    enum Kind {
        WORD,
        QUOTED_NAME,
        STRING,
        /** A comment that a server may run. */
        CONDITIONAL,
        BRACKET,
        SIGN
    }

    /** A quoted name's value has no quotes. */
    record Token(Kind kind, String value, int start, int end, List<Token> inner) {}

    static Words of(String sql, String sqlMode) throws Unsafe {
        String plain = "(?:[^%1$s]++|%1$s%1$s)*+";
        String escaped = sqlMode.contains("NO_BACKSLASH_ESCAPES") ? plain : "(?:[^%1$s\\\\]++|\\\\.|%1$s%1$s)*+";
        boolean ansi = sqlMode.contains("ANSI_QUOTES");
        String doubled = ("|\"" + (ansi ? plain : escaped) + "\"").formatted("\"");
        Matcher found = Pattern.compile(
                        "(?<conditional>/\\*M?!.*?\\*/)|(?<blank>\\s+|/\\*.*?\\*/|(?:#|--(?=[\\s\\p{Cntrl}]|\\z))[^\\n]*)"
                                + "|(?<name>`" + plain.formatted("`") + "`" + (ansi ? doubled : "") + ")"
                                + "|(?<string>'" + escaped.formatted("'") + "'" + (ansi ? "" : doubled) + ")"
                                + "|(?<word>[\\w$\\P{ASCII}]+)|.",
                        Pattern.DOTALL)
                .matcher(sql);
        return new Words(sql, read(found, 0));
    }

    private static List<Token> read(Matcher found, int depth) throws Unsafe {
        Unsafe.when(depth > DEEPEST, "the statement's brackets are nested too deeply");
        List<Token> tokens = new ArrayList<>();
        while (found.find()) {
            String text = found.group();
            int start = found.start();
            if (text.equals(")") && depth > 0) {
                return tokens;
            } else if (text.equals("(")) {
                List<Token> inner = read(found, depth + 1);
                tokens.add(new Token(Kind.BRACKET, text, start, found.end(), inner));
            } else if (found.group("name") != null) {
                String quote = text.substring(0, 1);
                tokens.add(new Token(
                        Kind.QUOTED_NAME,
                        text.substring(1, text.length() - 1).replace(quote + quote, quote),
                        start,
                        found.end(),
                        List.of()));
            } else if (found.group("blank") == null && !text.equals(";")) {
                tokens.add(new Token(kind(found), text, start, found.end(), List.of()));
            }
        }
        Unsafe.when(depth > 0, "the statement has a bracket that never closes");
        return tokens;
    }

    private static Kind kind(Matcher found) {
        if (found.group("word") != null) {
            return Kind.WORD;
        }
        if (found.group("string") != null) {
            return Kind.STRING;
        }
        return found.group("conditional") != null ? Kind.CONDITIONAL : Kind.SIGN;
    }

    static String quote(String name) {
        return "`" + name.replace("`", "``") + "`";
    }

    int size() {
        return tokens.size();
    }

    /** Whether the token is one of these keywords or signs. */
    boolean is(int index, String... choices) {
        return index >= 0
                && index < size()
                && tokens.get(index).kind() != Kind.QUOTED_NAME
                && Stream.of(choices).anyMatch(tokens.get(index).value()::equalsIgnoreCase);
    }

    /** The place of the first of these outside brackets, or -1. */
    int find(String... choices) {
        return IntStream.range(0, size())
                .filter(i -> is(i, choices))
                .findFirst()
                .orElse(-1);
    }

    boolean has(String... choices) {
        return find(choices) >= 0;
    }

    /** The rest, after as many of these keywords as stand at the start, in this order. */
    Words past(String... optional) {
        int index = 0;
        for (String keyword : optional) {
            index += is(index, keyword) ? 1 : 0;
        }
        return from(index);
    }

    /** A word, or a name without its quotes. */
    String name(int index) throws Unsafe {
        Unsafe.when(index >= size() || !isName(tokens.get(index)), "it cannot read " + this);
        return tokens.get(index).value();
    }

    private static boolean isName(Token token) {
        return token.kind() == Kind.WORD || token.kind() == Kind.QUOTED_NAME;
    }

    Words from(int index) {
        return new Words(sql, tokens.subList(Math.min(index, size()), size()));
    }

    Words upTo(int index) {
        return new Words(sql, tokens.subList(0, index));
    }

    /** What the bracket holds, cut at its commas. */
    List<Words> inside(int index) {
        return new Words(sql, tokens.get(index).inner()).split();
    }

    List<Words> split() {
        List<Words> parts = new ArrayList<>();
        Words rest = this;
        for (int comma = find(","); comma >= 0; comma = rest.find(",")) {
            parts.add(rest.upTo(comma));
            rest = rest.from(comma + 1);
        }
        parts.add(rest);
        return parts;
    }

    /** Whether the name stands anywhere in it. A keyword counts too, unless all names are known to be quoted. */
    boolean mentions(String name, boolean quoted) {
        return flat(tokens)
                .anyMatch(token -> token.kind() == Kind.CONDITIONAL
                        ? Pattern.compile("(?<!\\w)" + Pattern.quote(name) + "(?!\\w)", Pattern.CASE_INSENSITIVE)
                                .matcher(token.value())
                                .find()
                        : (quoted ? token.kind() == Kind.QUOTED_NAME : isName(token))
                                && token.value().equalsIgnoreCase(name));
    }

    boolean hasConditional() {
        return flat(tokens).anyMatch(token -> token.kind() == Kind.CONDITIONAL);
    }

    private static Stream<Token> flat(List<Token> tokens) {
        return tokens.stream().flatMap(token -> Stream.concat(Stream.of(token), flat(token.inner())));
    }

    /** As it was written. */
    @Override
    public String toString() {
        return tokens.isEmpty()
                ? ""
                : sql.substring(tokens.getFirst().start(), tokens.getLast().end());
    }
}
