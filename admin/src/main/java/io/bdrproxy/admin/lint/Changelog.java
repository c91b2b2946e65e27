package io.bdrproxy.admin.lint;

import io.bdrproxy.policy.lex.ServerVersion;
import io.bdrproxy.policy.lint.Placeholders;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** What the comments of Liquibase's formatted SQL, and of its {@code update-sql} output, say about the lines after them. */
final class Changelog {
    private static final Pattern DIRECTIVE = Pattern.compile(
            "--\\s*(liquibase\\s+formatted\\s+sql|update database script|changeset|ignoreLines|property|include(?:All)?)\\b[:\\s]*(.*)",
            Pattern.CASE_INSENSITIVE);
    private static final Pattern IDENTITY = Pattern.compile("(\"[^\"]*\"|[^\\s:]+):\\s*(\"[^\"]*\"|\\S+)");
    private static final List<Delimiter> ON_A_LINE =
            List.of(new Delimiter("/", Delimiter.Place.ALONE), new Delimiter("GO", Delimiter.Place.ALONE));

    /** The output of update-sql may end statements with their changeset's delimiter, and does not say which that is. */
    private static final List<Delimiter> USUAL = Stream.concat(
                    Stream.of("//", "$$").map(text -> new Delimiter(text, Delimiter.Place.AT_THE_END)),
                    ON_A_LINE.stream())
            .toList();

    private final String file;
    private final ServerVersion server;
    private final Placeholders placeholders;
    private final Consumer<String> changesets;
    private boolean formatted;
    private List<Delimiter> delimiters = List.of();

    private boolean forOtherServer;
    private long ignoredThrough;

    /** @param changesets is told the {@code author:id} of each changeset as it starts */
    Changelog(String file, ServerVersion server, Placeholders placeholders, Consumer<String> changesets) {
        this.changesets = changesets;
        this.file = file;
        this.server = server;
        this.placeholders = placeholders;
    }

    List<Delimiter> delimiters() {
        return delimiters;
    }

    /** Whether Liquibase would send the server nothing of this line. */
    boolean ignores(long line) {
        return forOtherServer || line <= ignoredThrough;
    }

    /** Whether this comment, which has a line to itself, ends the statement before it. */
    boolean startsChangeset(String comment, long line) {
        Matcher directive = DIRECTIVE.matcher(comment);
        return formatted
                && line > ignoredThrough
                && directive.matches()
                && directive.group(1).equalsIgnoreCase("changeset")
                && IDENTITY.matcher(directive.group(2)).lookingAt();
    }

    /** Takes a comment that has a line to itself. */
    void read(String comment, long line) throws BadScript {
        Matcher directive = DIRECTIVE.matcher(comment);
        if (!directive.matches()) {
            return;
        }
        String word = directive.group(1).toLowerCase(Locale.ROOT);
        String rest = directive.group(2).strip();
        if (word.startsWith("liquibase")) {
            formatted = true;
        } else if (!formatted) {
            delimiters = word.startsWith("update") ? USUAL : delimiters;
        } else if (word.equals("ignorelines")) {
            ignore(rest, line);
        } else if (startsChangeset(comment, line)) {
            startChangeset(rest);
        } else if (word.equals("property") && line > ignoredThrough && suitsServer(rest)) {
            attribute(rest, "name")
                    .ifPresent(name ->
                            placeholders.define(name, attribute(rest, "value").orElse("")));
        } else if (word.startsWith("include")
                && line > ignoredThrough
                && attribute(rest, "(?:file|path)").isPresent()) {
            throw new BadScript(file + ":" + line, "this changelog includes others; " + BadScript.LINT_UPDATE_SQL);
        }
    }

    private void ignore(String extent, long line) {
        if (extent.equalsIgnoreCase("start")) {
            ignoredThrough = Long.MAX_VALUE;
        } else if (extent.equalsIgnoreCase("end")) {
            ignoredThrough = line;
        } else if (extent.matches("\\d{1,9}") && line > ignoredThrough) {
            ignoredThrough = line + Integer.parseInt(extent);
        }
    }

    /** Semicolons part statements whatever splitStatements says, since the server and the proxy part them there. */
    private void startChangeset(String attributes) {
        changesets.accept(IDENTITY.matcher(attributes)
                .results()
                .findFirst()
                .orElseThrow()
                .group()
                .replace("\"", "")
                .replaceFirst(":\\s+", ":"));
        forOtherServer = !suitsServer(attributes);
        // It is a regular expression, which in practice is a literal among line ends and spaces.
        String text = attribute(attributes, "endDelimiter")
                .orElse("")
                .replaceAll("(?<=[^\\\\|])\\|(?=\\\\).*|\\\\[nrs][*+?]?|^\\^|\\\\", "");
        if (text.isEmpty() || text.equals(";")) {
            delimiters = ON_A_LINE;
        } else {
            Delimiter.Place place = Character.isLetter(text.charAt(0))
                    ? Delimiter.Place.ALONE
                    : text.length() == 1 ? Delimiter.Place.AT_THE_END : Delimiter.Place.ANYWHERE;
            delimiters = List.of(new Delimiter(text, place));
        }
    }

    /** Either kind of server may go by either name, depending on the JDBC driver. */
    private boolean suitsServer(String attributes) {
        List<String> names = List.of(attribute(attributes.replaceAll(",\\s+", ","), "dbms")
                .orElse("all")
                .toLowerCase(Locale.ROOT)
                .split(",", -1));
        if (names.contains(server.mariaDb() ? "!mariadb" : "!mysql")) {
            return false;
        }
        return names.stream().allMatch(name -> name.startsWith("!"))
                || names.stream().anyMatch(name -> name.matches("all|mysql|mariadb|\\$\\{.*"));
    }

    private static Optional<String> attribute(String attributes, String name) {
        Matcher value = Pattern.compile("(?i)(?:^|\\s)" + name + "[:=](?:\"([^\"]*)\"|(\\S*))")
                .matcher(attributes);
        return value.find()
                ? Optional.of(Objects.requireNonNullElse(value.group(1), value.group(2)))
                : Optional.empty();
    }
}
