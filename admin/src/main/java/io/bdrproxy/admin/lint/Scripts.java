package io.bdrproxy.admin.lint;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Finds the files to read, and puts them in the order in which they run. */
final class Scripts {
    static final Path STANDARD_INPUT = Path.of("-");

    private static final Pattern NUMBER = Pattern.compile("\\d+");
    private static final Pattern CHANGELOG = Pattern.compile("(?i).*\\.(xml|ya?ml|json)");
    private static final Pattern UNDO = Pattern.compile("(?i).*[._]down\\.sql");
    private static final Pattern PROGRAM =
            Pattern.compile("(V\\d[\\d._]*|R)__.*\\.(java|kt|class|sh|py|ps1|bat|cmd|bash)");

    /** @param linted false if it only supplies the schema */
    record Script(Path path, boolean linted) {}

    private final Map<Path, Script> found = new LinkedHashMap<>();
    private final Set<Path> skipped = new LinkedHashSet<>();

    /** A file that is in both lists is linted, in the place that it has in the baseline. */
    Scripts(List<Path> baseline, List<Path> linted) throws IOException {
        for (Path path : baseline) {
            add(path, false);
        }
        for (Path path : linted) {
            add(path, true);
        }
    }

    /** The migrations in linted folders that are not linted: undo files and programs. */
    List<Path> skipped() {
        return List.copyOf(skipped);
    }

    /** Flyway's files trade places until they are in its order, wherever they came from. Others keep theirs. */
    List<Script> inOrder() {
        Iterator<Script> sorted = found.values().stream()
                .filter(script -> FlywayName.of(script.path()).isPresent())
                .sorted(Comparator.comparing(
                        script -> FlywayName.of(script.path()).orElseThrow()))
                .iterator();
        return found.values().stream()
                .map(script -> FlywayName.of(script.path()).isPresent() ? sorted.next() : script)
                .toList();
    }

    private void add(Path path, boolean linted) throws IOException {
        if (path.equals(STANDARD_INPUT) || !Files.isDirectory(path)) {
            addFile(path, linted);
            return;
        }
        boolean any = false;
        for (Path file : filesIn(path)) {
            String name = String.valueOf(file.getFileName());
            boolean undo = UNDO.matcher(name).matches()
                    || FlywayName.of(file)
                            .filter(flyway -> flyway.kind() == FlywayName.Kind.UNDO)
                            .isPresent();
            if (undo || PROGRAM.matcher(name).matches()) {
                if (linted && !found.containsKey(identity(file))) {
                    skipped.add(file);
                }
            } else if (name.toLowerCase(Locale.ROOT).endsWith(".sql") || isChangelog(file)) {
                addFile(file, linted);
                any = true;
            }
        }
        if (!any) {
            throw new BadScript(path.toString(), "the folder holds no migration that ends in .sql");
        }
    }

    private void addFile(Path file, boolean linted) throws IOException {
        if (!file.equals(STANDARD_INPUT) && !Files.isReadable(file)) {
            throw new BadScript(
                    file.toString(), Files.exists(file) ? "permission to read it is denied" : "no such file or folder");
        }
        if (isChangelog(file)) {
            throw new BadScript(file.toString(), "this Liquibase changelog is not SQL; " + BadScript.LINT_UPDATE_SQL);
        }
        found.put(identity(file), new Script(file, linted));
        skipped.remove(file);
    }

    private static Path identity(Path file) throws IOException {
        return Files.isRegularFile(file) ? file.toRealPath() : file;
    }

    private static boolean isChangelog(Path file) throws IOException {
        if (!CHANGELOG.matcher(file.toString()).matches() || !Files.isRegularFile(file)) {
            return false;
        }
        try (InputStream stream = Files.newInputStream(file)) {
            return new String(stream.readNBytes(1 << 16), UTF_8).contains("databaseChangeLog");
        }
    }

    /** Numbers count by their value, and files with other names come before Flyway's. Hidden folders are left out. */
    private static List<Path> filesIn(Path folder) throws IOException {
        try (Stream<Path> files = Files.walk(folder, FileVisitOption.FOLLOW_LINKS)) {
            return files.filter(file -> !Files.isDirectory(file) && !("/" + folder.relativize(file)).contains("/."))
                    .sorted(Comparator.comparing(
                                    (Path file) -> FlywayName.of(file).isPresent())
                            .thenComparing(Scripts::padded)
                            .thenComparing(Comparator.naturalOrder()))
                    .toList();
        } catch (UncheckedIOException e) {
            throw new BadScript(folder.toString(), "the folder cannot be read (" + e.getCause() + ")");
        }
    }

    private static String padded(Path file) {
        return NUMBER.matcher(file.toString())
                .replaceAll(number -> "0".repeat(Math.max(0, 20 - number.group().length())) + number.group());
    }
}
