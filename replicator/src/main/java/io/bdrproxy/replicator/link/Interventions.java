package io.bdrproxy.replicator.link;

import io.bdrproxy.cluster.link.LinkState;
import io.bdrproxy.cluster.link.Order;
import io.bdrproxy.cluster.service.Queries;
import io.bdrproxy.cluster.site.SiteSchema;
import io.bdrproxy.policy.ddl.Catalog;
import io.bdrproxy.policy.ddl.ObjectName;
import io.bdrproxy.policy.lex.Sql;
import io.bdrproxy.replicator.LinkSettings;
import io.bdrproxy.replicator.Stop;
import io.bdrproxy.replicator.apply.Halt;
import io.bdrproxy.replicator.apply.StatementRunner;
import io.bdrproxy.replicator.apply.Target;
import io.bdrproxy.replicator.binlog.LoggedStatement;
import io.bdrproxy.replicator.checkpoint.Bookmark;
import io.bdrproxy.replicator.checkpoint.Checkpoint;
import io.bdrproxy.replicator.checkpoint.Untold;
import io.bdrproxy.replicator.conflict.LocalWrites;
import io.bdrproxy.replicator.ddl.Logged;
import io.bdrproxy.replicator.ddl.Rejudge;
import io.bdrproxy.replicator.ddl.Replacement;
import io.bdrproxy.replicator.fold.Content;
import io.bdrproxy.replicator.fold.OpenStamp;
import io.bdrproxy.replicator.fold.Step;
import io.bdrproxy.replicator.fold.Version;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The transactions that go one at a time: DDL, and those that the operator skips or replaces. */
final class Interventions {
    private static final Logger LOG = LoggerFactory.getLogger(Interventions.class);

    private final Target target;
    private final LinkSettings settings;
    private final String source;
    private final Batches batches;
    private final Outbox outbox;
    private final Bookmark bookmark;
    private final LocalWrites local;
    private final StatementRunner runner;

    Interventions(
            Target target,
            LinkSettings settings,
            Bookmark bookmark,
            LocalWrites local,
            Batches batches,
            Outbox outbox) {
        this.settings = settings;
        this.batches = batches;
        this.outbox = outbox;
        this.target = target;
        this.source = settings.site();
        this.bookmark = bookmark;
        this.local = local;
        this.runner = new StatementRunner(target, bookmark, local);
    }

    /** Why DDL that a primary's stamp covers is still not shipped: a routine built it, and nobody could judge it then. */
    Optional<String> doubt(Incoming.Define task) throws SQLException {
        LoggedStatement statement = task.definition().statement();
        OpenStamp stamp = task.definition().stamp();
        if (settings.shipsAllDdl()
                || bookmark.passed().intent() != null
                || stamp == null
                || !stamp.isIndirect(statement)) {
            return Optional.empty();
        }
        try {
            return Rejudge.refusal(statement, target.login())
                    .map(why -> "was built by a routine, and is not replicable (" + why + ")");
        } catch (Catalog.UnavailableException failure) {
            throw new SQLException(failure.getMessage(), failure);
        }
    }

    void define(Incoming incoming, Content.Definition definition) throws SQLException, Stop, Halt {
        LoggedStatement statement = definition.statement();
        OpenStamp stamp = definition.stamp();
        var command = new StatementRunner.Command(
                statement.sql(),
                statement.schema(),
                List.of(statement.settings().set(target.pipe().server())),
                true,
                stamp == null ? "" : stamp.role(),
                stamp == null ? "" : stamp.user());
        Untold untold = untold(Map.of());
        runner.run(
                incoming.step(),
                definition.version(),
                List.of(command),
                untold,
                () -> batches.fill(incoming, definition.version()));
        outbox.send(List.of(incoming), untold);
    }

    /** Passes the DDL if this site has run the same. */
    boolean match(Incoming incoming, Content.Definition definition) throws SQLException, Stop {
        Step step = incoming.step();
        Checkpoint passed = bookmark.passed();
        OptionalLong twin = local.twinOf(definition, passed.local().matched());
        if (twin.isPresent() && ownValues(definition).isPresent()) {
            return false;
        }
        if (twin.isPresent()) {
            Untold untold = untold(Map.of());
            bookmark.begin(
                    passed.after(step)
                            .with(passed.local().matching(twin.getAsLong()))
                            .owing(untold),
                    0);
            bookmark.commit();
            outbox.send(List.of(incoming), untold);
            LOG.info("The link from {} passed {}, DDL that this site has run too", source, step.gtid());
        }
        return twin.isPresent();
    }

    /** Why the sites differ once each has run the statement, whenever it did. */
    private Optional<String> ownValues(Content.Definition definition) throws SQLException {
        ObjectName table = definition.logged().filledAfresh().orElse(null);
        if (table == null) {
            return Optional.empty();
        }
        Connection connection = target.pipe().connection();
        try {
            return Queries.list(
                            connection,
                            "SELECT 1 FROM " + table.quoted() + " LIMIT 1",
                            row -> "each site has given the rows of " + table + " values of its own in the new column")
                    .stream()
                    .findFirst();
        } catch (SQLException failure) {
            if (SiteSchema.isMissing(failure)) {
                return Optional.empty();
            }
            throw failure;
        } finally {
            connection.rollback();
        }
    }

    String awaiting(Step step, Content.Definition definition, String reason) throws SQLException {
        List<Long> matched = bookmark.passed().local().matched();
        Optional<String> difference = local.twinOf(definition, matched).isPresent()
                ? ownValues(definition)
                : local.differenceFrom(definition, matched);
        String skip = "ADMIN SKIP BDR LINK " + source;
        String advice = difference
                .map(why -> "This site has run it too, but " + why + ". Run " + skip
                        + " and then bdr-proxy verify --repair-from")
                .orElse("The link goes on once this site has run it too"
                        + (definition.rows() == null ? "" : ", with the SELECT that filled the table")
                        + ". Otherwise run " + skip);
        return "DDL at " + source + " " + reason + ", so it is not shipped (" + step.gtid() + "): "
                + definition.logged().summary() + ". " + advice + ", or ADMIN REPLACE BDR LINK " + source
                + " WITH '<sql>'.";
    }

    void obey(Incoming incoming, Order order, String reason) throws SQLException, Stop, Halt {
        Step step = incoming.step();
        List<String> setUp = List.of();
        String sqlMode = "";
        String schema = "";

        var version = new Version(step.after().clock(), source);
        if (step.content() instanceof Content.Definition definition) {
            schema = definition.statement().schema();
            sqlMode = definition.statement().sql().dialect().sqlMode();
            setUp = List.of(
                    definition.statement().settings().set(target.pipe().server()),
                    "SET character_set_client = utf8mb4");
        } else if (step.content() instanceof Content.Writes writes
                && !writes.body().tables().isEmpty()) {
            schema = writes.body().tables().getFirst().schema();
        }
        List<StatementRunner.Command> commands = new ArrayList<>();
        try {
            for (Sql sql : order.kind() == Order.Kind.SKIP
                    ? List.<Sql>of()
                    : Replacement.split(order.text(), target.pipe().server(), sqlMode)) {
                Logged logged = Logged.of(sql, schema);
                // Anything else could commit, or change the session, behind the link's back.
                if (logged.kind() != Logged.Kind.DDL && !Replacement.isRowWrite(sql)) {
                    throw new Stop("a replacement may hold only INSERT, UPDATE, DELETE, REPLACE and managed DDL, not "
                            + logged.summary());
                }
                commands.add(new StatementRunner.Command(
                        sql,
                        schema,
                        setUp,
                        logged.kind() == Logged.Kind.DDL,
                        step.after().role(),
                        order.by()));
            }
        } catch (Stop unfit) {
            throw new Halt(step.gtid(), String.valueOf(unfit.getMessage()));
        }
        var outcome = new Untold.Outcome(
                "",
                commands.stream().map(command -> command.sql().text().strip()).toList());
        Untold untold = untold(Map.of(order.gtid(), outcome));
        runner.run(step, version, commands, untold, () -> {
            if (!commands.isEmpty() && incoming.task() instanceof Incoming.Define) {
                batches.fill(incoming, version);
            }
            target.row().record(order, reason);
            target.row().queueReport(LinkState.RUNNING, "", "", order);
        });
        outbox.send(List.of(incoming), untold);
        LOG.warn(
                "The link from {} obeyed an order by {} to {} {}",
                source,
                order.by(),
                order.kind().label(),
                step.gtid());
    }

    /** As before a batch, it waits for slow plugins, so that what they are owed stays bounded. */
    private @Nullable Untold untold(Map<String, Untold.Outcome> exceptions) throws SQLException, Stop {
        outbox.awaitAtMost(1);
        return outbox.untoldAfter(bookmark.passed(), exceptions);
    }
}
