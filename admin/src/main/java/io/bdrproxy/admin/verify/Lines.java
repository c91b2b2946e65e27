package io.bdrproxy.admin.verify;

import io.bdrproxy.policy.ddl.ObjectName;
import io.bdrproxy.replicator.verify.News;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** The result for people, a line for each finding. */
final class Lines {
    private static final int LONGEST_VALUE = 400;

    private Lines() {}

    static Optional<String> of(News news, Tally tally) {
        return Optional.ofNullable(
                        switch (news) {
                            case News.Begun begun -> null;
                            case News.Scanned scanned -> null;
                            case News.SchemaDifference(
                                    String object,
                                    String part,
                                    Map<String, @Nullable String> definitions) ->
                                "differs: " + object + (part.isEmpty() ? "" : ", " + part) + ": "
                                        + definitions(definitions);
                            case News.RowDifference row ->
                                "differs: " + row.table() + " " + cut(row.key()) + ": " + difference(row)
                                        + aside(row.remark());
                            case News.UndecidedRows(ObjectName table, String key, String reason) ->
                                "undecided: " + (table + " " + cut(key)).strip() + ": " + reason;
                            case News.Undecided(String subject, String reason) ->
                                "undecided: " + subject + ": " + reason;
                            case News.Ended(ObjectName table, long count) -> {
                                Tally.Rows rows = tally.rows(table);
                                yield rows.differing + rows.undecided == 0
                                        ? "equal: " + table + ", " + count(count, "row")
                                        : "compared: " + table + ", " + count(count, "row") + "; different: "
                                                + rows.differing + ", undecided: " + rows.undecided;
                            }
                            case News.Note(String text) -> "note: " + text;
                            case News.Planned step ->
                                "plan: at " + step.site() + ", " + step.action() + " "
                                        + (step.copies() == 1 ? "" : step.copies() + " copies of ") + step.table() + " "
                                        + cut(step.key()) + (step.remark().isEmpty() ? "" : ", " + step.remark());
                            case News.Repaired(String site, ObjectName table, long rows) ->
                                "repaired: " + count(rows, "row") + " of " + table + " at " + site;
                            case News.NotRepaired(ObjectName table, String key, String reason) ->
                                "not repaired: " + (table + " " + cut(key)).strip() + ": " + reason;
                        })
                .map(Lines::printable);
    }

    /** Names and values are users' text, and must neither begin a line nor steer a terminal. */
    static String printable(String line) {
        return line.replaceAll("[\\v\\p{Cc}]", " ");
    }

    /** Long texts are shown from a little before their first difference. */
    private static String definitions(Map<String, @Nullable String> definitions) {
        List<String> texts =
                definitions.values().stream().filter(Objects::nonNull).toList();
        int common = texts.stream()
                .mapToInt(text ->
                        Arrays.mismatch(text.toCharArray(), texts.getFirst().toCharArray()))
                .filter(at -> at >= 0)
                .min()
                .orElse(0);
        int from = common < LONGEST_VALUE / 2 ? 0 : common - LONGEST_VALUE / 4;
        var line = new StringJoiner("; ");
        definitions.forEach((site, text) -> line.add(
                text == null
                        ? "missing at " + site
                        : site + " has " + (from == 0 ? "" : "...") + cut(text.substring(from))));
        return line.toString();
    }

    private static String difference(News.RowDifference row) {
        var line = new StringJoiner("; ");
        if (!row.columns().isEmpty()) {
            line.add("in " + String.join(", ", row.columns()));
        }
        boolean several = row.copies().values().stream().anyMatch(copies -> copies > 1);
        row.copies().forEach((site, copies) -> {
            String values = row.values().getOrDefault(site, "{}");
            if (copies == 0) {
                line.add("missing at " + site);
            } else if (several) {
                line.add(copies + " at " + site);
            } else if (!values.equals("{}")) {
                line.add(site + " has " + cut(values));
            }
        });
        return line.toString();
    }

    private static String aside(String remark) {
        return remark.isEmpty() ? "" : " (" + remark + ")";
    }

    private static String cut(String text) {
        return text.length() <= LONGEST_VALUE ? text : text.substring(0, LONGEST_VALUE) + "...";
    }

    static String count(long number, String noun) {
        return String.format(Locale.ROOT, "%,d %s%s", number, noun, number == 1 ? "" : "s");
    }

    static String summary(Tally tally, boolean applied) {
        String sites = String.join(", ", tally.sites);
        String scope = count(tally.tables.size(), "table") + " and " + count(tally.sum(rows -> rows.compared), "row");
        long planned = tally.repairs.values().stream()
                .mapToLong(repairs -> repairs.planned)
                .sum();
        return switch (tally.result()) {
                    case "equal" -> "Equal: " + sites + ", in " + scope + ".";
                    case "different" ->
                        "Different: " + count(tally.schema.size(), "definition") + " and "
                                + count(tally.sum(rows -> rows.differing), "row") + " at " + sites + ", with "
                                + tally.doubts() + " undecided, in " + scope + ".";
                    default ->
                        "Undecided: " + count(tally.doubts(), "doubt") + " about " + sites + ", in " + scope + ".";
                }
                + (planned > 0 && !applied
                        ? " Nothing was changed: add --apply to carry out the plan's " + count(planned, "step") + "."
                        : "");
    }
}
