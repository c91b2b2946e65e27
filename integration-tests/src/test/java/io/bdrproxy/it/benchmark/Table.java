package io.bdrproxy.it.benchmark;

import static java.util.stream.Collectors.joining;

import java.util.stream.Stream;

/** A Markdown table under a heading. */
final class Table {
    private final StringBuilder text = new StringBuilder();

    Table(String title, String... columns) {
        text.append("### ").append(title).append("\n\n");
        add((Object[]) columns);
        text.append("|---|").append("---:|".repeat(columns.length - 1)).append('\n');
    }

    void add(Object... cells) {
        text.append(Stream.of(cells).map(Table::format).collect(joining(" | ", "| ", " |\n")));
    }

    private static String format(Object cell) {
        if (cell instanceof Double number) {
            double size = Math.abs(number);
            return (size >= 100 ? "%,.0f" : size >= 10 ? "%.1f" : "%.2f").formatted(number);
        }
        return cell.toString();
    }

    @Override
    public String toString() {
        return text.toString();
    }
}
