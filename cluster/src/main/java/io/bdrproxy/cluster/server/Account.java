package io.bdrproxy.cluster.server;

import io.bdrproxy.cluster.service.Grants;
import io.bdrproxy.cluster.service.NamePattern;
import io.bdrproxy.policy.ddl.ObjectName;
import io.bdrproxy.policy.ddl.SystemSchemas;
import java.sql.SQLException;
import java.util.List;

/**
 * An account, what it may do, and the SQL that lets it do more.
 *
 * @param wildcards whether {@code _} and {@code %} in a grant are wildcards, as they are without partial_revokes
 */
public record Account(String user, String host, Grants grants, boolean wildcards) {
    /** The one that is logged in. */
    public static Account of(Server server) throws SQLException {
        String current = server.column("SELECT CURRENT_USER()").getFirst();
        int at = current.lastIndexOf('@');
        return new Account(
                current.substring(0, at),
                current.substring(at + 1),
                Grants.parse(server.column("SHOW GRANTS")),
                !server.isOn("partial_revokes"));
    }

    /** One that is yet to be created. */
    public static Account absent(String user, String host) {
        return new Account(user, host, Grants.parse(List.of()), true);
    }

    public boolean has(String privilege) {
        return grants.hasGlobal(privilege);
    }

    public boolean has(String privilege, String schema) {
        return grants.hasOnSchema(schema, privilege, wildcards);
    }

    /** The users' schemas in which some global grant is revoked. Managed services revoke the others from everyone. */
    public List<String> revokedSchemas() {
        return grants.revoked().keySet().stream()
                .filter(schema -> !SystemSchemas.contains(schema))
                .sorted()
                .toList();
    }

    public String grant(List<String> privileges) {
        return grantOn(privileges, "*");
    }

    /** Unescaped, {@code _bdr} would also match {@code abdr}; under partial_revokes only the bare name matches. */
    public String grant(List<String> privileges, String schema) {
        return grantOn(privileges, ObjectName.quote(wildcards ? NamePattern.literal(schema) : schema));
    }

    private String grantOn(List<String> privileges, String schemas) {
        return "GRANT " + String.join(", ", privileges) + " ON " + schemas + ".* TO " + this;
    }

    @Override
    public String toString() {
        return quote(user) + "@" + quote(host);
    }

    /** The familiar quotes where they are safe, and otherwise those that read alike in every sql_mode. */
    private static String quote(String name) {
        return name.contains("'") || name.contains("\\") ? ObjectName.quote(name) : "'" + name + "'";
    }
}
