package io.bdrproxy.cluster.link;

import io.bdrproxy.cluster.service.Queries;
import io.bdrproxy.cluster.site.Site;
import io.bdrproxy.cluster.site.SiteException;
import io.bdrproxy.cluster.site.SiteSchema;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.locks.LockSupport;

/**
 * The table {@code _bdr.question}. Only the process that runs a link has an account at its source, and a statement may
 * come through any proxy. So the proxy writes down what it must know of another site, and that process finds it out.
 */
public final class Questions {
    private static final Duration PATIENCE = Duration.ofSeconds(8);
    private static final Duration POLL = Duration.ofMillis(25);
    private static final int DETAIL_CHARACTERS = 1000;

    /** What does the source hold of the subject's writes? */
    public record Question(long id, String source, String subject) {}

    private enum Answer {
        OPEN,
        UNKNOWN,
        NO_LINK,
        LINKED,
        REMOVED
    }

    private final Site site;

    public Questions(Site site) {
        this.site = site;
    }

    /** Waits some seconds for an answer from each source. */
    public Map<String, Holding> ask(List<String> sources, String subject) throws SiteException {
        Map<String, Holding> answers = new TreeMap<>();
        List<Question> asked = new ArrayList<>();
        for (String source : sources) {
            if (site.use(connection -> LinkReport.isRun(connection, site.name(), source))) {
                asked.add(site.use(connection -> write(connection, source, subject)));
            } else {
                answers.put(source, new Holding.Unknown("no process runs the link from it"));
            }
        }

        long start = System.nanoTime();
        for (Question question : asked) {
            Optional<Holding> answer = read(question);
            while (answer.isEmpty() && System.nanoTime() - start < PATIENCE.toNanos()) {
                LockSupport.parkNanos(POLL.toNanos());
                answer = read(question);
            }
            answers.put(
                    question.source(),
                    answer.orElse(new Holding.Unknown("no answer came within " + PATIENCE.toSeconds() + " s")));
        }
        for (Question question : asked) {
            // An asker that died has left its rows behind.
            site.use(connection -> Queries.update(connection, """
                    DELETE FROM _bdr.question
                    WHERE site = ? AND (id = ? OR asked_at < UTC_TIMESTAMP(6) - INTERVAL 1 MINUTE)""", site.name(), question.id()));
        }
        return answers;
    }

    private Question write(Connection connection, String source, String subject) throws SQLException {
        String insert =
                "INSERT INTO _bdr.question (site, source, subject, asked_at) VALUES (?, ?, ?, UTC_TIMESTAMP(6))";
        return new Question(Queries.insert(connection, insert, site.name(), source, subject), source, subject);
    }

    private Optional<Holding> read(Question question) throws SiteException {
        String query = "SELECT answer, clock, applied, position, detail FROM _bdr.question WHERE site = ? AND id = ?";
        return site
                .use(connection -> Queries.list(connection, query, Questions::holding, site.name(), question.id()))
                .stream()
                .flatMap(Optional::stream)
                .findFirst();
    }

    private static Optional<Holding> holding(ResultSet row) throws SQLException {
        Answer answer = Answer.valueOf(row.getString(1));
        return switch (answer) {
            case OPEN -> Optional.empty();
            case UNKNOWN -> Optional.of(new Holding.Unknown(row.getString(5)));
            case NO_LINK -> Optional.of(new Holding.NoLink());
            case LINKED, REMOVED ->
                Optional.of(new Holding.Linked(
                        row.getLong(2), row.getLong(3), row.getString(4), answer == Answer.REMOVED, row.getString(5)));
        };
    }

    /** Those that wait for an answer. */
    public static List<Question> open(Connection connection, String site) throws SQLException {
        try {
            return Queries.list(
                    connection,
                    "SELECT id, source, subject FROM _bdr.question WHERE site = ? AND answer = 'OPEN'",
                    row -> new Question(row.getLong(1), row.getString(2), row.getString(3)),
                    site);
        } catch (SQLException failure) {
            if (SiteSchema.isMissing(failure)) {
                return List.of();
            }
            throw failure;
        }
    }

    public static void answer(Connection connection, String site, Question question, Holding holding)
            throws SQLException {
        Answer answer = switch (holding) {
            case Holding.Unknown unknown -> Answer.UNKNOWN;
            case Holding.NoLink none -> Answer.NO_LINK;
            case Holding.Linked link -> link.removed() ? Answer.REMOVED : Answer.LINKED;
        };
        Holding.Linked values = holding instanceof Holding.Linked link
                ? link
                : new Holding.Linked(0, 0, "", false, holding instanceof Holding.Unknown(String why) ? why : "");
        Queries.update(
                connection,
                """
                UPDATE _bdr.question SET answer = ?, clock = ?, applied = ?, position = ?, detail = LEFT(?, ?)
                WHERE site = ? AND id = ?""",
                answer.name(),
                values.clock(),
                values.applied(),
                values.position(),
                values.lack(),
                DETAIL_CHARACTERS,
                site,
                question.id());
    }
}
