package io.bdrproxy.it.ddl;

import java.util.List;
import java.util.Locale;
import java.util.Random;

/** Writes a {@link Grammar}'s tokens in any letter case and quoting, with white space and comments between them. */
record Spelling(Random random, String sqlMode) {
    private static final List<String> GAPS = List.of(
            "\n",
            "\t",
            "\r\n",
            "\f",
            "/**/",
            "/* , DROP a */",
            "/*/ ' */",
            "-- , DROP a\n",
            "--\t'\n",
            "#\r, DROP a\n",
            "/*!*/",
            "/*!99999 /* ' */ x */");
    private static final int ODD_ONE_IN = 12;

    String of(List<String> tokens) {
        var text = new StringBuilder();
        String previous = "(";
        boolean inComment = false;
        for (String token : tokens) {
            text.append(gap(previous, token, inComment)).append(spell(token));
            inComment = token.startsWith("/*") || (inComment && !token.equals("*/"));
            previous = token;
        }
        return text.toString();
    }

    private String gap(String previous, String next, boolean inComment) {
        if (next.equals(".") || previous.equals(".")) {
            return previous.startsWith("$") || previous.equals(".") ? "" : " ";
        }
        if (random.nextInt(ODD_ONE_IN) == 0 && (!inComment || random.nextInt(4) == 0)) {
            return GAPS.get(random.nextInt(GAPS.size()));
        }
        boolean mayTouch = "(),=;".contains(previous) || "(),=;".contains(next) || previous.startsWith("/*");
        return mayTouch && random.nextBoolean() ? "" : " ";
    }

    private String spell(String token) {
        if (token.startsWith("$")) {
            String name = token.substring(1);
            return switch (random.nextInt(6)) {
                case 0 -> "`" + name + "`";
                case 1 -> sqlMode.matches("'(ANSI.*|ORACLE|MAXDB)'") ? "\"" + name + "\"" : name;
                case 2 -> sqlMode.equals("'MSSQL'") ? "[" + name + "]" : name;
                default -> name;
            };
        }
        return token.matches("[A-Z_(]+") && random.nextInt(3) == 0 ? token.toLowerCase(Locale.ROOT) : token;
    }
}
