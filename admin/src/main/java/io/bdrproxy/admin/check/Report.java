package io.bdrproxy.admin.check;

import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** What a check found, in order. Lines of SQL, and no others, are indented by four spaces. */
public final class Report {
    private final List<Finding> findings = new ArrayList<>();

    Report() {}

    void ok(String text) {
        add(Severity.OK, text, List.of());
    }

    void add(Severity severity, String text, List<String> sql) {
        findings.add(new Finding(severity, text, sql));
    }

    public boolean passed() {
        return count(Severity.PROBLEM) == 0;
    }

    public void print(PrintWriter out) {
        for (Finding finding : findings) {
            out.println(finding.severity().name().toLowerCase(Locale.ROOT) + ": " + oneLine(finding.text()));
            finding.sql().forEach(statement -> out.println("    " + oneLine(statement) + ";"));
        }
        out.println(
                (passed() ? "Passed: " : "Failed: ") + counted(Severity.PROBLEM) + ", " + counted(Severity.NOTE) + ".");
        out.flush();
    }

    private long count(Severity severity) {
        return findings.stream().filter(found -> found.severity() == severity).count();
    }

    private String counted(Severity severity) {
        long count = count(severity);
        return count + " " + severity.name().toLowerCase(Locale.ROOT) + (count == 1 ? "" : "s");
    }

    /** Text from the server must not be able to pass for a line of SQL that the operator is told to run. */
    private static String oneLine(String text) {
        return text.replaceAll("\\R|\\p{Cc}", " ");
    }

    enum Severity {
        OK,
        /** Worth knowing, but the proxy works. */
        NOTE,
        PROBLEM
    }

    private record Finding(Severity severity, String text, List<String> sql) {}
}
