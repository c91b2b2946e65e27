package io.bdrproxy.admin.lint;

import static java.util.stream.Collectors.joining;

import io.bdrproxy.policy.lint.Finding;
import java.io.PrintWriter;
import java.util.stream.Stream;

/** For people. Each finding starts with {@code file:line:}, which editors and CI systems turn into a link. */
record TextReport(PrintWriter out) implements Report {
    @Override
    public void add(String file, long line, Finding finding) {
        print(file + ":" + line + ": " + Report.label(finding.kind()) + ": " + finding.clause());
        print("    Reason:  " + finding.reason());
        if (!finding.alternative().isEmpty()) {
            print("    Instead: " + finding.alternative());
        }
    }

    @Override
    public void finish(Totals totals) {
        if (!totals.skipped().isEmpty()) {
            print("Not linted, as undo files or programs: "
                    + totals.skipped().stream()
                            .map(file -> String.valueOf(file.getFileName()))
                            .collect(joining(", ")));
        }
        String counts = Stream.of(Finding.Kind.values())
                .filter(kind -> kind == Finding.Kind.REFUSED || totals.count(kind) > 0)
                .map(kind -> totals.count(kind) + " " + Report.label(kind))
                .collect(joining(", "));
        print(plural(totals.statements(), "statement") + " in " + plural(totals.files(), "file") + ", for a primary on "
                + totals.server() + ": " + counts);
        out.flush();
    }

    @Override
    public void abandon(String error) {
        out.flush();
    }

    private static String plural(long count, String noun) {
        return count + " " + noun + (count == 1 ? "" : "s");
    }

    /** A name may hold any character, and must not start a line of its own or steer the terminal. */
    private void print(String line) {
        line.chars().forEach(letter -> out.write(Character.isISOControl(letter) ? ' ' : letter));
        out.write(System.lineSeparator());
    }
}
