package io.bdrproxy.replicator.ddl;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.bdrproxy.cluster.coordinate.Fences;
import io.bdrproxy.policy.ddl.DdlClass;
import io.bdrproxy.policy.ddl.ObjectName;
import io.bdrproxy.policy.ddl.Offline;
import io.bdrproxy.policy.ddl.RowEffects;
import io.bdrproxy.policy.ddl.Subject;
import io.bdrproxy.policy.ddl.SystemSchemas;
import io.bdrproxy.policy.ddl.Verdict;
import io.bdrproxy.policy.lex.Sql;
import io.bdrproxy.policy.lex.Token;
import io.bdrproxy.policy.lex.Tokens;
import io.bdrproxy.policy.route.Route;
import io.bdrproxy.replicator.TableFilter;
import io.bdrproxy.replicator.binlog.LoggedStatement;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** What a logged statement is. It goes by the text alone, so every process that reads the log agrees. */
public final class Logged {
    private static final int MOST_CHARACTERS = 300;
    private static final int DIGEST_BYTES = 12;

    /** They are logged, and change neither a definition nor a row. */
    private static final Set<String> HARMLESS = Set.of("ANALYZE", "FLUSH", "ALTER");

    /** What a link must do about a statement. */
    public enum Kind {
        /** Unmanaged DDL, statistics, fences, and whatever touches only {@code _bdr} or system schemas. */
        PASSED,
        DDL,
        /** DML in statement format, or anything else that may have changed rows. */
        WRITE
    }

    /** How much of what a statement changes is carried. */
    public enum Reach {
        NONE,
        SOME,
        ALL
    }

    private final Sql sql;
    private final Subject subject;
    private final Verdict verdict;
    private final Kind kind;

    private Logged(Sql sql, String schema) {
        this.sql = sql;
        this.subject = Subject.of(sql, schema);
        this.verdict = new Offline(schema).classify(sql);
        this.kind = judge();
    }

    public static Logged of(LoggedStatement statement) {
        return of(statement.sql(), statement.schema());
    }

    /** Takes the default schema, which is empty if there was none. */
    public static Logged of(Sql sql, String schema) {
        return new Logged(unwrapped(sql), schema);
    }

    /** MariaDB logs a SET STATEMENT along with what it wraps. */
    static Sql unwrapped(Sql sql) {
        return switch (Route.of(sql).core()) {
            case Route.Direct direct -> direct.statement();
            case Route.Event event -> event.statement();
            default -> sql;
        };
    }

    private Kind judge() {
        List<ObjectName> objects = subject.objects();
        if (!objects.isEmpty() && objects.stream().map(ObjectName::schema).allMatch(SystemSchemas::contains)) {
            return Kind.PASSED;
        }
        if (subject.type().equals(Subject.TRIGGER)
                && !objects.isEmpty()
                && Fences.isFence(objects.getFirst().name())) {
            return Kind.PASSED;
        }
        return switch (verdict.ddlClass()) {
            case REPLICABLE, NON_REPLICABLE -> Kind.DDL;
            case UNMANAGED -> Kind.PASSED;
            case NOT_DDL -> HARMLESS.contains(subject.verb()) || sql.tokens().atEnd() ? Kind.PASSED : Kind.WRITE;
        };
    }

    public Kind kind() {
        return kind;
    }

    /** Whether the text alone, with no catalogue, passes as replicable. */
    public boolean looksReplicable() {
        return verdict.ddlClass() == DdlClass.REPLICABLE;
    }

    /** The tables all of whose rows it throws away. */
    public List<ObjectName> emptied() {
        boolean empties = subject.verb().equals("TRUNCATE")
                || (subject.verb().equals("DROP") && subject.type().equals(Subject.TABLE));
        return empties ? subject.objects() : List.of();
    }

    /** The tables and databases in which it matters whether a write came before the statement or after it. */
    public List<ObjectName> orderSensitive() {
        return RowEffects.dependsOnOrder(sql, subject) ? subject.objects() : List.of();
    }

    /** See {@link RowEffects#filledAfresh}. */
    public Optional<ObjectName> filledAfresh() {
        return RowEffects.filledAfresh(subject);
    }

    /**
     * Whether a write that was logged as a statement may have changed a carried table. Its triggers and functions are not in
     * the log, so that goes for any table beside one.
     */
    public boolean mayWrite(TableFilter filter) {
        return reach(filter) != Reach.NONE
                || (kind == Kind.WRITE
                        && subject.objects().stream().anyMatch(table -> filter.carriesSchema(table.schema())));
    }

    /** A statement whose objects cannot be told may change any, and so reaches all. */
    public Reach reach(TableFilter filter) {
        List<ObjectName> objects = subject.objects();
        if (kind == Kind.PASSED || objects.isEmpty()) {
            return kind == Kind.PASSED ? Reach.NONE : Reach.ALL;
        }
        long carried =
                objects.stream().filter(object -> isCarried(object, filter)).count();
        if (carried == 0) {
            return Reach.NONE;
        }
        boolean dropsOthers = subject.type().equals(Subject.DATABASE)
                && verdict.ddlClass() == DdlClass.NON_REPLICABLE
                && !subject.verb().equals("ALTER")
                && !filter.carriesWholeSchema(objects.getFirst().schema());
        return carried < objects.size() || dropsOthers ? Reach.SOME : Reach.ALL;
    }

    /** A view or a routine goes by its name, as a table does. DROP TRIGGER does not name its table. */
    private boolean isCarried(ObjectName object, TableFilter filter) {
        return switch (subject.type()) {
            case Subject.DATABASE -> filter.carriesSchema(object.schema());
            case Subject.TRIGGER ->
                subject.related().map(filter::carries).orElseGet(() -> filter.carriesSchema(object.schema()));
            case Subject.ROWS -> filter.carriesRows(object);
            default -> filter.carries(object);
        };
    }

    /** Such as {@code TABLE shop.orders}, for the client's text and the server's rewriting alike. Empty unless DDL. */
    public String subject() {
        return kind == Kind.DDL ? subject.title() : "";
    }

    /**
     * Whether the server may have logged this for a statement with that subject. Beside an equal one, a DROP may name
     * more: a server leaves out tables that are temporary or missing, and logs those of some engines one by one.
     */
    public boolean comesFrom(String clientsSubject) {
        return kind == Kind.DDL
                && (subject.verb().equals("DROP")
                        ? Subject.covers(clientsSubject, subject())
                        : subject().equals(clientsSubject));
    }

    /** The same for one statement run at two sites, in whichever spelling and by whichever DEFINER. */
    public String digest() {
        MessageDigest digest = sha256();
        subject.normalise(piece -> {
            byte[] bytes = piece.getBytes(UTF_8);
            digest.update(
                    ByteBuffer.allocate(Integer.BYTES).putInt(bytes.length).array());
            digest.update(bytes);
        });
        return HexFormat.of().formatHex(digest.digest(), 0, DIGEST_BYTES);
    }

    public static MessageDigest sha256() {
        try {
            return MessageDigest.getInstance("SHA-256");
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException("every JDK has SHA-256", e);
        }
    }

    /** For a message: one line, without comments. Unmanaged DDL may hold a password, so only its kind is given. */
    public String summary() {
        if (verdict.ddlClass() == DdlClass.UNMANAGED) {
            return oneLine(verdict.clause());
        }
        var text = new StringBuilder();
        Tokens tokens = sql.tokens();
        int previous = tokens.peek().start();
        while (tokens.peek().kind() != Token.Kind.END && text.length() <= MOST_CHARACTERS) {
            Token token = tokens.next();
            // No character takes more than four bytes.
            Sql shown = token.through(Math.min(token.end(), token.start() + 4 * (MOST_CHARACTERS + 1)));
            text.append(token.start() > previous ? " " : "").append(oneLine(shown.text()));
            previous = token.end();
        }
        if (text.length() <= MOST_CHARACTERS) {
            return text.toString();
        }
        int end = MOST_CHARACTERS - "...".length();
        return text.substring(0, Character.isLowSurrogate(text.charAt(end)) ? end - 1 : end) + "...";
    }

    private static String oneLine(String text) {
        return text.replaceAll("[\\v\\p{Cc}]", " ");
    }
}
