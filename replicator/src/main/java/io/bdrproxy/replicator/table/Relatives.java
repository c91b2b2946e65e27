package io.bdrproxy.replicator.table;

import io.bdrproxy.cluster.server.Server;
import io.bdrproxy.policy.ddl.ObjectName;
import java.sql.SQLException;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;

/** The tables that foreign keys tie to those of a coordinated statement. */
public final class Relatives {
    private Relatives() {}

    /**
     * The tables, and every table from which a change can cascade into one of them: a cascade fires no trigger.
     *
     * @param withChildren whether to begin with the tables that refer to them as well
     */
    public static List<ObjectName> of(List<ObjectName> tables, boolean withChildren, Server server)
            throws SQLException {
        boolean ignoresCase = !server.variable("lower_case_table_names").equals("0");
        UnaryOperator<ObjectName> stored = name -> ignoresCase
                ? new ObjectName(
                        name.schema().toLowerCase(Locale.ROOT), name.name().toLowerCase(Locale.ROOT))
                : name;
        Set<ObjectName> named = tables.stream().map(stored).collect(Collectors.toCollection(LinkedHashSet::new));
        Set<ObjectName> found = new LinkedHashSet<>(named);
        List<ForeignKey> keys = named.isEmpty() ? List.of() : ForeignKey.all(server.connection(), server.isMariaDb());
        for (ForeignKey key : keys) {
            if (withChildren && named.contains(stored.apply(key.parent()))) {
                found.add(stored.apply(key.child()));
            }
        }
        for (boolean grew = true; grew; ) {
            grew = false;
            for (ForeignKey key : keys) {
                grew |= key.cascades()
                        && found.contains(stored.apply(key.child()))
                        && found.add(stored.apply(key.parent()));
            }
        }
        return List.copyOf(found);
    }
}
