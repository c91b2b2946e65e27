package io.bdrproxy.admin.sql;

import io.bdrproxy.admin.sql.AdminStatement.LinkStatement;
import io.bdrproxy.cluster.consul.Cluster;
import io.bdrproxy.cluster.drain.DrainOrders;
import io.bdrproxy.cluster.drain.DrainWatch;
import io.bdrproxy.cluster.gtid.GtidPosition;
import io.bdrproxy.cluster.link.ConflictRecord;
import io.bdrproxy.cluster.link.LinkOrders;
import io.bdrproxy.cluster.link.LinkReport;
import io.bdrproxy.cluster.link.OtherPrimary;
import io.bdrproxy.cluster.site.Site;
import io.bdrproxy.cluster.site.SiteException;
import io.bdrproxy.cluster.topology.BackendStatus;
import io.bdrproxy.plugin.Failure;
import io.bdrproxy.policy.ddl.Verdict;
import io.bdrproxy.policy.lex.Sql;
import io.bdrproxy.policy.role.Role;
import io.bdrproxy.policy.role.RoleMatrix;
import io.bdrproxy.proxy.guard.AdminStatements;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Carries out admin statements on a site. */
public final class BdrStatements implements AdminStatements {
    private static final int HISTORY_ROWS = 100;
    private static final int CONFLICT_ROWS = 1000;
    static final DateTimeFormatter TIME =
            DateTimeFormatter.ofPattern("uuuu-MM-dd'T'HH:mm:ss.SSSX").withZone(ZoneOffset.UTC);

    private final Site site;
    private final LinkOrders orders;
    private final DrainOrders drains;
    private final Supplier<BackendStatus> backend;
    private final @Nullable Cluster cluster;

    public BdrStatements(Site site, DrainWatch drain, Supplier<BackendStatus> backend, @Nullable Cluster cluster) {
        this.cluster = cluster;
        this.site = site;
        this.orders = new LinkOrders(site);
        this.drains = new DrainOrders(site, drain);
        this.backend = backend;
    }

    @Override
    public Command parse(Sql statement) throws Failure {
        return new Parsed(AdminParser.parse(statement));
    }

    private List<? extends List<? extends @Nullable String>> execute(AdminStatement statement, Caller caller)
            throws SiteException {
        return switch (statement) {
            case AdminStatement.SetRole set -> {
                if (set.role() == Role.PRIMARY && !set.force() && site.role() != Role.PRIMARY) {
                    OtherPrimary.awaitNone(site);
                }
                site.setRole(set.role());
                yield List.of();
            }
            case AdminStatement.AdoptSite adopt -> {
                site.adopt();
                yield List.of();
            }
            case AdminStatement.ShowRole show -> List.of(List.of(site.role().label()));
            case AdminStatement.ShowDdl show -> DdlRows.of(site, HISTORY_ROWS);
            case AdminStatement.ShowBackend show -> List.of(BackendRow.of(backend.get()));
            case AdminStatement.ShowServers show -> ServerRows.of(cluster, site.name());
            case AdminStatement.Explain explain -> List.of(explain(explain.statement(), caller));
            case AdminStatement.ShowLinks show ->
                LinkReport.all(site).stream().map(LinkRows::of).toList();
            case AdminStatement.ShowConflicts show ->
                ConflictRecord.recent(site, CONFLICT_ROWS).stream()
                        .map(LinkRows::of)
                        .toList();
            case LinkStatement order -> {
                give(order, caller.user());
                yield List.of();
            }
        };
    }

    private void give(LinkStatement order, String user) throws SiteException {
        switch (order) {
            case LinkStatement.Pause(String source) -> orders.pause(source, user);
            case LinkStatement.Resume(String source) -> orders.resume(source, user);
            case LinkStatement.Skip(String source) -> orders.skip(source, user);
            case LinkStatement.Replace(String source, String sql) -> orders.replace(source, sql, user);
            case LinkStatement.Start(String source, GtidPosition position) -> orders.start(source, position, user);
            case LinkStatement.RemoveSite(String source, boolean force) -> orders.remove(source, force, user);
            case LinkStatement.DrainSite() -> drains.drain(user);
            case LinkStatement.ResumeSite() -> drains.resume(user);
        }
    }

    private List<String> explain(Sql statement, Caller caller) throws SiteException {
        Verdict verdict = caller.classify(statement);
        Role role = site.role();
        Optional<String> refusal = RoleMatrix.refusal(role, verdict, caller.logsToBinlog());
        String reason = verdict.clause().isEmpty() ? verdict.reason() : verdict.clause() + ": " + verdict.reason();
        return List.of(verdict.ddlClass().label(), refusal.isEmpty() ? "yes" : "no", refusal.orElse(reason));
    }

    private final class Parsed implements Command {
        private final AdminStatement statement;

        Parsed(AdminStatement statement) {
            this.statement = statement;
        }

        @Override
        public List<String> columns() {
            return switch (statement) {
                case AdminStatement.SetRole set -> List.of();
                case AdminStatement.AdoptSite adopt -> List.of();
                case AdminStatement.ShowRole show -> List.of("BDR_ROLE");
                case AdminStatement.ShowDdl show -> DdlRows.COLUMNS;
                case AdminStatement.ShowBackend show -> BackendRow.COLUMNS;
                case AdminStatement.ShowServers show -> ServerRows.COLUMNS;
                case AdminStatement.Explain explain -> List.of("CLASS", "ALLOWED", "REASON");
                case AdminStatement.ShowLinks show -> LinkRows.LINK_COLUMNS;
                case AdminStatement.ShowConflicts show -> LinkRows.CONFLICT_COLUMNS;
                case LinkStatement order -> List.of();
            };
        }

        @Override
        public List<? extends List<? extends @Nullable String>> run(Caller caller) throws Failure {
            try {
                return execute(statement, caller);
            } catch (SiteException failure) {
                throw Failure.of(String.valueOf(failure.getMessage()));
            }
        }
    }
}
