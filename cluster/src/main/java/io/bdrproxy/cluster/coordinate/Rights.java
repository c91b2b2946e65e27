package io.bdrproxy.cluster.coordinate;

import io.bdrproxy.cluster.service.Grants;
import io.bdrproxy.cluster.service.NamePattern;
import io.bdrproxy.policy.ddl.Footprint;
import io.bdrproxy.policy.ddl.ObjectName;
import io.bdrproxy.policy.lex.Sql;
import io.bdrproxy.policy.lex.Token;
import io.bdrproxy.policy.lex.Tokens;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/**
 * Whether an account's grants could let it run a statement. In doubt it says yes, since the server has the last word: it
 * only keeps an account from holding tables that it may not change.
 */
public final class Rights {
    private record Grant(
            Set<String> privileges,
            @Nullable String schema,
            @Nullable String table) {
        boolean gives(Footprint.Right right) {
            ObjectName object = right.object();
            boolean covers = schema == null
                    || (table == null
                            ? schema.equalsIgnoreCase(object.schema())
                                    || NamePattern.matches(
                                            schema.toLowerCase(Locale.ROOT),
                                            object.schema().toLowerCase(Locale.ROOT))
                            : schema.equalsIgnoreCase(object.schema()) && table.equalsIgnoreCase(object.name()));
            return covers
                    && (right.privilege().isEmpty()
                            ? !privileges.equals(Set.of("USAGE"))
                            : privileges.contains(right.privilege()) || privileges.contains("ALL PRIVILEGES"));
        }
    }

    private final List<Grant> granted = new ArrayList<>();
    private final List<Grant> revoked = new ArrayList<>();

    public Rights(List<String> showGrantsLines) {
        showGrantsLines.forEach(line -> add(Sql.of(line, Grants.DIALECT).tokens()));
    }

    public boolean mayHave(Footprint.Right right) {
        boolean isRevoked = !right.privilege().isEmpty()
                && revoked.stream()
                        .anyMatch(grant -> right.object().schema().equals(grant.schema()) && grant.gives(right));
        return granted.stream().anyMatch(grant -> grant.gives(right) && !(isRevoked && grant.schema() == null));
    }

    /** A privilege on some columns counts for their table. */
    private void add(Tokens line) {
        List<Grant> list = line.next().is("REVOKE") ? revoked : granted;
        Set<String> privileges = new HashSet<>();
        var words = new StringJoiner(" ");
        for (boolean inColumns = false; !line.atEnd() && (inColumns || !line.at("ON")); ) {
            Token token = line.next();
            inColumns = token.is('(') || (inColumns && !token.is(')'));
            if (!inColumns && token.is(',')) {
                privileges.add(words.toString());
                words = new StringJoiner(" ");
            } else if (!inColumns && !token.is(')')) {
                words.add(token.keyword());
            }
        }
        privileges.add(words.toString());
        if (line.accept("ON") && line.peek(1).is('.')) {
            Token schema = line.next();
            line.next();
            Token table = line.next();
            list.add(new Grant(
                    privileges, schema.isName() ? schema.value() : null, table.isName() ? table.value() : null));
        }
    }
}
