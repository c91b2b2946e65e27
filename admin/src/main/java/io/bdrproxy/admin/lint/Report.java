package io.bdrproxy.admin.lint;

import io.bdrproxy.policy.lint.Finding;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** Prints findings as they come, so that their number takes no memory. */
sealed interface Report permits TextReport, JsonReport {
    /** What was linted, and how many findings of each kind it had. */
    record Totals(String server, long files, long statements, Map<Finding.Kind, Long> findings, List<Path> skipped) {
        long count(Finding.Kind kind) {
            return findings.getOrDefault(kind, 0L);
        }
    }

    void add(String file, long line, Finding finding) throws IOException;

    void finish(Totals totals) throws IOException;

    /** Ends the report when a file cannot be judged. The error itself goes to standard error. */
    void abandon(String error) throws IOException;

    static String label(Finding.Kind kind) {
        return kind.name().toLowerCase(Locale.ROOT);
    }
}
