package io.bdrproxy.replicator.preflight;

import io.bdrproxy.cluster.server.Account;
import io.bdrproxy.cluster.server.Server;
import io.bdrproxy.cluster.site.SiteSchema;
import io.bdrproxy.replicator.TableFilter;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The least that a link's account needs at each end. Managed services grant all of it. */
public final class LinkGrants {
    private static final List<String> TO_APPLY = List.of(
            "SELECT",
            "INSERT",
            "UPDATE",
            "DELETE",
            "CREATE",
            "DROP",
            "REFERENCES",
            "INDEX",
            "ALTER",
            "CREATE VIEW",
            "CREATE ROUTINE",
            "ALTER ROUTINE",
            "TRIGGER");

    /** MariaDB knows the second as BINLOG MONITOR, and takes this name for it. */
    public static final List<String> AT_SOURCE = List.of("SELECT", "REPLICATION SLAVE", "REPLICATION CLIENT");

    private final Server server;
    private final TableFilter filter;
    private final Account account;

    LinkGrants(Server server, TableFilter filter) throws SQLException {
        this.server = server;
        this.filter = filter;
        this.account = Account.of(server);
    }

    /** What the account lacks to read the carried tables and the log. */
    public static Optional<Finding> toRead(Server server, TableFilter filter) throws SQLException {
        return new LinkGrants(server, filter).atSource(false);
    }

    /** Only a grant on every schema shows that none is hidden from the account, unless the filter names them all. */
    Optional<Finding> atSource(boolean hasState) throws SQLException {
        List<String> sql = new ArrayList<>();
        List<String> global = missingToReadLog();
        if (filter.namedSchemas().isEmpty() && !account.has("SELECT")) {
            global.addFirst("SELECT");
        } else {
            List<String> schemas = new ArrayList<>(carriedSchemas());
            if (hasState) {
                schemas.add(SiteSchema.NAME);
            }
            schemas.forEach(schema -> grantMissing(List.of("SELECT"), schema, sql));
        }
        return finding(Preflight.SOURCE, global, sql);
    }

    Optional<Finding> atTarget() throws SQLException {
        List<String> sql = new ArrayList<>();
        List<String> global = missingToReadLog();
        List<String> schemas = carriedSchemas();
        boolean suffices = !schemas.isEmpty()
                && schemas.stream()
                        .allMatch(schema -> toApply().stream().allMatch(right -> account.has(right, schema)));
        if (filter.namedSchemas().isPresent()) {
            schemas.forEach(schema -> grantMissing(toApply(), schema, sql));
        } else if (!suffices) {
            global.addAll(0, missingForNewSchemas());
            account.revokedSchemas().stream()
                    .filter(filter::carriesSchema)
                    .forEach(schema -> grantMissing(toApply(), schema, sql));
        }
        return finding(Preflight.TARGET, global, sql);
    }

    /** What the account lacks to apply changes in a schema that the source has yet to create. */
    List<String> missingForNewSchemas() {
        return filter.namedSchemas().isPresent()
                ? List.of()
                : toApply().stream()
                        .filter(privilege -> !account.has(privilege))
                        .toList();
    }

    /** Without these, a server hides triggers and the definitions of views. */
    Optional<Finding> toVerify(String place) throws SQLException {
        List<String> sql = granting(List.of("TRIGGER", "SHOW VIEW"));
        return sql.isEmpty()
                ? Optional.empty()
                : Optional.of(new Finding(
                        account + " may not see all triggers and views at " + place
                                + ", so bdr-proxy verify would leave them undecided. As an administrator there, run:",
                        sql));
    }

    /** The SQL that gives the account what it lacks of these, on all that the link carries. */
    List<String> granting(List<String> privileges) throws SQLException {
        List<String> sql = new ArrayList<>();
        if (filter.namedSchemas().isPresent()) {
            carriedSchemas().forEach(schema -> grantMissing(privileges, schema, sql));
        } else if (!privileges.stream().allMatch(account::has)) {
            sql.add(account.grant(privileges));
        }
        return sql;
    }

    /** MariaDB asks for no right of its own to make a foreign key. */
    private List<String> toApply() {
        return TO_APPLY.stream()
                .filter(privilege -> !(server.isMariaDb() && privilege.equals("REFERENCES")))
                .toList();
    }

    private List<String> missingToReadLog() {
        return Stream.of("REPLICATION SLAVE", server.isMariaDb() ? "BINLOG MONITOR" : "REPLICATION CLIENT")
                .filter(privilege -> !account.has(privilege))
                .collect(Collectors.toCollection(ArrayList::new));
    }

    /** Those that exist, as the server spells them, and those that the filter names and that are yet to come. */
    private List<String> carriedSchemas() throws SQLException {
        Set<String> schemas = new TreeSet<>(server.column("SHOW DATABASES"));
        schemas.addAll(account.revokedSchemas());
        for (String named : filter.namedSchemas().orElse(List.of())) {
            if (schemas.stream().noneMatch(named::equalsIgnoreCase)) {
                schemas.add(
                        server.variable("lower_case_table_names").equals("1") ? named.toLowerCase(Locale.ROOT) : named);
            }
        }
        return schemas.stream().filter(filter::carriesSchema).toList();
    }

    private void grantMissing(List<String> privileges, String schema, List<String> sql) {
        List<String> missing = privileges.stream()
                .filter(privilege -> !account.has(privilege, schema))
                .toList();
        if (!missing.isEmpty()) {
            sql.add(account.grant(missing, schema));
        }
    }

    private Optional<Finding> finding(String place, List<String> global, List<String> sql) {
        if (!global.isEmpty()) {
            sql.addFirst(account.grant(global));
        }
        return sql.isEmpty()
                ? Optional.empty()
                : Optional.of(new Finding(
                        account + " lacks grants that a link needs at " + place + ". As an administrator there, run:",
                        sql));
    }
}
