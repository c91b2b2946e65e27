package io.bdrproxy.cluster.service;

import io.bdrproxy.policy.lex.CharacterSet;
import io.bdrproxy.policy.lex.Dialect;
import io.bdrproxy.policy.lex.ServerVersion;
import io.bdrproxy.policy.lex.Sql;
import io.bdrproxy.policy.lex.Token;
import io.bdrproxy.policy.lex.Tokens;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * The global and schema privileges that {@code SHOW GRANTS} lists. Privileges are in upper case, as in {@code CREATE
 * USER}.
 *
 * @param schemas by the name or pattern as granted
 * @param revoked global privileges that do not hold in a schema, under MySQL's {@code partial_revokes}
 */
public record Grants(Set<String> global, Map<String, Set<String>> schemas, Map<String, Set<String>> revoked) {
    private static final String ALL = "ALL PRIVILEGES";

    /** Reads names in either kind of quotes. No string comes before the grantee, where reading stops. */
    public static final Dialect DIALECT =
            new Dialect.Fixed(new ServerVersion(false, 0), "ANSI_QUOTES", CharacterSet.UTF8MB4);

    public static Grants parse(List<String> showGrantsLines) {
        var grants = new Grants(new HashSet<>(), new HashMap<>(), new HashMap<>());
        showGrantsLines.forEach(line -> grants.add(Sql.of(line, DIALECT).tokens()));
        return grants;
    }

    private void add(Tokens line) {
        boolean revoke = line.accept("REVOKE");
        if (!revoke && !line.accept("GRANT")) {
            return;
        }
        Set<String> privileges = privileges(line);
        if (!line.accept("ON")) {
            return;
        }
        Token schema = line.next();
        if (!line.accept('.') || !line.accept('*') || !line.at(revoke ? "FROM" : "TO")) {
            return;
        }
        if (schema.isName()) {
            (revoke ? revoked : schemas)
                    .computeIfAbsent(schema.value(), name -> new HashSet<>())
                    .addAll(privileges);
        } else if (schema.is('*') && !revoke) {
            global.addAll(privileges);
        }
    }

    /**
     * Reads bare words and commas only. A list of columns or of roles so stops short of ON, and its line is ignored:
     * some MariaDB releases print column names without quotes.
     */
    private static Set<String> privileges(Tokens line) {
        Set<String> privileges = new HashSet<>();
        do {
            List<String> words = new ArrayList<>();
            while (line.peek().kind() == Token.Kind.WORD && !line.at("ON") && !line.at("TO")) {
                words.add(line.next().keyword());
            }
            privileges.add(String.join(" ", words));
        } while (line.accept(','));
        return privileges;
    }

    /** Whether the privilege is granted on {@code *.*}. */
    public boolean hasGlobal(String privilege) {
        return includes(global, privilege);
    }

    /** Whether the account may send ADMIN statements. Managed services grant only the last of these. */
    public boolean mayAdminister() {
        return hasGlobal("SUPER") || hasGlobal("SYSTEM_VARIABLES_ADMIN") || hasGlobal("CREATE USER");
    }

    /**
     * Whether the privilege holds for every table of the schema.
     *
     * @param wildcards whether {@code _} and {@code %} in a grant are wildcards, as they are without partial_revokes
     */
    public boolean hasOnSchema(String schema, String privilege, boolean wildcards) {
        if (hasGlobal(privilege) && !includes(revoked.getOrDefault(schema, Set.of()), privilege)) {
            return true;
        }
        Set<String> exact = schemas.get(wildcards ? NamePattern.literal(schema) : schema);
        if (exact != null || !wildcards) {
            return exact != null && includes(exact, privilege);
        }
        // The server uses one matching grant, not their union, and releases differ on which.
        List<String> matching = schemas.keySet().stream()
                .filter(name -> NamePattern.matches(name, schema))
                .toList();
        return !matching.isEmpty()
                && matching.stream().allMatch(name -> includes(schemas.getOrDefault(name, Set.of()), privilege));
    }

    private static boolean includes(Set<String> privileges, String privilege) {
        return privileges.contains(privilege) || privileges.contains(ALL);
    }
}
