package io.bdrproxy.replicator.link;

import io.bdrproxy.cluster.link.LinkState;
import io.bdrproxy.cluster.link.Order;
import io.bdrproxy.policy.ddl.Catalog;
import io.bdrproxy.policy.lex.Sql;
import io.bdrproxy.replicator.Stop;
import io.bdrproxy.replicator.apply.Halt;
import io.bdrproxy.replicator.apply.StatementRunner;
import io.bdrproxy.replicator.apply.Target;
import io.bdrproxy.replicator.binlog.LoggedStatement;
import io.bdrproxy.replicator.checkpoint.Bookmark;
import io.bdrproxy.replicator.checkpoint.Checkpoint;
import io.bdrproxy.replicator.conflict.LocalWrites;
import io.bdrproxy.replicator.ddl.Logged;
import io.bdrproxy.replicator.ddl.Rejudge;
import io.bdrproxy.replicator.ddl.Replacement;
import io.bdrproxy.replicator.fold.Content;
import io.bdrproxy.replicator.fold.Step;
import io.bdrproxy.replicator.fold.Version;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The transactions that go one at a time: DDL, and those that the operator skips or replaces. */
final class Interventions {
    private static final Logger LOG = LoggerFactory.getLogger(Interventions.class);

    private final Target target;
    private final String source;
    private final Bookmark bookmark;
    private final LocalWrites local;
    private final StatementRunner runner;

    Interventions(Target target, String source, Bookmark bookmark, LocalWrites local) {
        this.target = target;
        this.source = source;
        this.bookmark = bookmark;
        this.local = local;
        this.runner = new StatementRunner(target, bookmark, local);
    }

    /** Why DDL that a primary's stamp covers is still not shipped: a routine built it, and nobody could judge it then. */
    Optional<String> doubt(Incoming.Define task) throws SQLException {
        LoggedStatement statement = task.definition().statement();
        if (bookmark.passed().intent() != null || !task.stamp().isIndirect(statement)) {
            return Optional.empty();
        }
        try {
            return Rejudge.refusal(statement, target.login())
                    .map(why -> "was built by a routine, and is not replicable (" + why + ")");
        } catch (Catalog.UnavailableException failure) {
            throw new SQLException(failure.getMessage(), failure);
        }
    }

    void define(Step step, Incoming.Define task) throws SQLException, Stop, Halt {
        LoggedStatement statement = task.definition().statement();
        var command = new StatementRunner.Command(
                statement.sql(),
                statement.schema(),
                statement.settings(),
                true,
                task.stamp().role(),
                task.stamp().user());
        runner.run(step, task.definition().version(), List.of(command), () -> {});
    }

    /** Passes the DDL if this site has run the same. */
    boolean match(Step step, Content.Definition definition) throws SQLException, Stop {
        Checkpoint passed = bookmark.passed();
        OptionalLong twin = local.twinOf(definition.logged(), passed.local().matched());
        if (twin.isPresent()) {
            bookmark.begin(passed.after(step).with(passed.local().matching(twin.getAsLong())), 0);
            bookmark.commit();
            LOG.info("The link from {} passed {}, DDL that this site has run too", source, step.gtid());
        }
        return twin.isPresent();
    }

    String awaiting(Step step, Content.Definition definition, String reason) {
        return "DDL at " + source + " " + reason + ", so it is not shipped (" + step.gtid() + "): "
                + definition.logged().summary()
                + ". The link goes on once this site has run it too. Otherwise run ADMIN SKIP BDR LINK " + source
                + ", or ADMIN REPLACE BDR LINK " + source + " WITH '<sql>'.";
    }

    void obey(Step step, Order order, String reason) throws SQLException, Stop, Halt {
        String schema = "";

        var version = new Version(step.after().clock(), source);
        if (step.content() instanceof Content.Definition definition) {
            schema = definition.statement().schema();
        } else if (step.content() instanceof Content.Writes writes
                && !writes.body().tables().isEmpty()) {
            schema = writes.body().tables().getFirst().schema();
        }
        List<StatementRunner.Command> commands = new ArrayList<>();
        try {
            for (Sql sql : order.kind() == Order.Kind.SKIP
                    ? List.<Sql>of()
                    : Replacement.split(order.text(), target.pipe().server())) {
                Logged logged = Logged.of(sql, schema);
                if (logged.kind() != Logged.Kind.DDL && !isRowWrite(sql)) {
                    throw new Stop("a replacement may hold only INSERT, UPDATE, DELETE, REPLACE and managed DDL, not "
                            + logged.summary());
                }
                commands.add(new StatementRunner.Command(
                        sql,
                        schema,
                        null,
                        logged.kind() == Logged.Kind.DDL,
                        step.after().role(),
                        order.by()));
            }
        } catch (Stop unfit) {
            throw new Halt(step.gtid(), String.valueOf(unfit.getMessage()));
        }
        runner.run(step, version, commands, () -> {
            target.row().record(order, reason);
            target.row().queueReport(LinkState.RUNNING, "", "", order);
        });
        LOG.warn(
                "The link from {} obeyed an order by {} to {} {}",
                source,
                order.by(),
                order.kind().label(),
                step.gtid());
    }

    /** Anything else could commit, or change the session, behind the link's back. */
    private static boolean isRowWrite(Sql sql) {
        return List.of("INSERT", "UPDATE", "DELETE", "REPLACE")
                .contains(sql.tokens().peek().keyword());
    }
}
