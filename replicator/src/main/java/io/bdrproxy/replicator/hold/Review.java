package io.bdrproxy.replicator.hold;

import io.bdrproxy.cluster.coordinate.Coordination;
import io.bdrproxy.cluster.coordinate.Fences;
import io.bdrproxy.cluster.coordinate.Held;
import io.bdrproxy.cluster.link.LinkRow;
import io.bdrproxy.cluster.server.Account;
import io.bdrproxy.cluster.server.Server;
import io.bdrproxy.cluster.service.Queries;
import io.bdrproxy.cluster.site.SiteSchema;
import io.bdrproxy.policy.ddl.Footprint;
import io.bdrproxy.policy.ddl.ObjectName;
import io.bdrproxy.policy.lex.Sql;
import io.bdrproxy.policy.role.Role;
import io.bdrproxy.replicator.Failures;
import io.bdrproxy.replicator.LinkSettings;
import io.bdrproxy.replicator.apply.Target;
import io.bdrproxy.replicator.ddl.Logged;
import io.bdrproxy.replicator.table.Relatives;
import io.bdrproxy.replicator.table.TriggerGuard;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** What a coordinated statement needs of this site, and whether the site can give it. Nothing is held yet. */
final class Review {
    private static final List<String> TO_USE_BINLOG =
            List.of("SUPER", "REPLICATION_APPLIER", "BINLOG_ADMIN", "BINLOG REPLAY");

    private final Target target;
    private final LinkSettings settings;
    private final Connection connection;
    private final Fences fences;
    private final Coordination order;
    private final Server server;
    private final Footprint footprint;
    private final Logged.Reach reach;

    Review(Target target, LinkSettings settings, Connection connection, Fences fences, Coordination order)
            throws SQLException {
        this.target = target;
        this.settings = settings;
        this.connection = connection;
        this.fences = fences;
        this.order = order;
        this.server = new Server(connection);
        Sql sql = order.sql(server.version());
        this.footprint = new Footprint(sql, order.schema());
        this.reach = Logged.of(sql, order.schema()).reach(settings.tables());
    }

    Held held() throws SQLException {
        if (reach == Logged.Reach.NONE) {
            return Held.NOTHING;
        }
        List<ObjectName> changed = new ArrayList<>(footprint.tables());
        for (ObjectName trigger : footprint.droppedTrigger().stream().toList()) {
            Fences.tableOf(connection, trigger).ifPresent(changed::add);
        }
        for (String schema : footprint.droppedSchema().stream().toList()) {
            changed.addAll(Queries.list(
                    connection,
                    "SELECT TABLE_NAME FROM information_schema.TABLES WHERE TABLE_SCHEMA = ?",
                    row -> new ObjectName(schema, row.getString(1)),
                    schema));
        }
        List<ObjectName> fenced = Relatives.of(changed, footprint.empties(), server).stream()
                .filter(settings.tables()::carries)
                .toList();
        return fenced.isEmpty() ? Held.NOTHING : Routes.to(fenced, connection);
    }

    /** It reads on from "cannot take part, since". */
    Optional<String> obstacle(Held held) throws SQLException {
        if (SiteSchema.role(connection, target.site()).equals(Role.PRIMARY.label())) {
            return Optional.of("it is a primary too. Make one of the two a secondary");
        }
        Optional<String> unlinked = unlinked();
        if (unlinked.isPresent() || reach == Logged.Reach.NONE) {
            return unlinked;
        }
        if (reach == Logged.Reach.SOME) {
            return Optional.of(
                    "its link leaves out some of the statement's tables, and not others. Change them in separate statements");
        }
        Account account = Account.of(server);
        if (!held.fenced().isEmpty() && !account.has("SUPER") && !server.isOn("log_bin_trust_function_creators")) {
            return Optional.of("log_bin_trust_function_creators is off there, so " + account
                    + " may not create the triggers that fence a table. Switch it on");
        }
        if (convertsInAnotherZone()) {
            return Optional.of(
                    "its server has another system time zone, in which a TIMESTAMP could convert to another value. SET time_zone to a named zone or an offset first");
        }
        Optional<String> definer = footprint.definer(order.account());
        return definer.isEmpty() ? Optional.empty() : obstacleToTrigger(definer.get(), account);
    }

    private Optional<String> unlinked() throws SQLException {
        List<LinkRow> links = LinkRow.all(connection, target.site());
        for (LinkRow link : links) {
            if (!link.removed()
                    && !link.source().equals(settings.site())
                    && !order.sites().contains(link.source())) {
                return Optional.of("it has a link from " + link.source()
                        + ", and the primary has none. Add that link, or run ADMIN REMOVE BDR SITE " + link.source()
                        + " at every site");
            }
        }
        return order.sites().stream()
                .filter(site -> !site.equals(target.site())
                        && links.stream().noneMatch(link -> link.source().equals(site)))
                .map(site -> "it has no link from " + site + ". Add one")
                .findFirst();
    }

    /** The binlog names the zone only as SYSTEM. */
    private boolean convertsInAnotherZone() throws SQLException {
        if (!footprint.redefines() || order.systemZone().isEmpty()) {
            return false;
        }
        Queries.update(connection, "SET SESSION time_zone = 'SYSTEM'");
        String zone = server.column("SELECT " + Coordination.SYSTEM_ZONE).getFirst();
        Queries.update(connection, "SET SESSION time_zone = '+00:00'");
        ObjectName table = footprint.tables().getFirst();
        return !zone.equals(order.systemZone())
                && (footprint.mentionsTimestamp()
                        || !Queries.list(
                                        connection,
                                        "SELECT 1 FROM information_schema.COLUMNS WHERE TABLE_SCHEMA = ? AND TABLE_NAME = ? AND DATA_TYPE = 'timestamp'",
                                        row -> true,
                                        table.schema(),
                                        table.name())
                                .isEmpty());
    }

    private Optional<String> obstacleToTrigger(String definer, Account account) throws SQLException {
        try {
            fences.tryDefiner(definer);
        } catch (SQLException failure) {
            if (Failures.isOutage(failure)) {
                throw failure;
            }
            return Optional.of(account + " may not create a trigger there whose DEFINER is " + definer
                    + ". Grant that, or name that account as the DEFINER (" + Failures.describe(failure) + ")");
        }
        var guard = new TriggerGuard(target.serviceUser());
        return TO_USE_BINLOG.stream().anyMatch(account::has) || guard.opensTrigger(order.statement())
                ? Optional.empty()
                : Optional.of("its link cannot use BINLOG, and would fire the trigger again. Give it this body: "
                        + guard.around("<the body>"));
    }
}
