package io.bdrproxy.replicator.preflight;

import io.bdrproxy.cluster.server.Server;
import io.bdrproxy.replicator.TableFilter;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Looks at a link's two servers without changing either. A link does not start while there is a finding. */
public final class Preflight {
    static final String SOURCE = "the source";
    static final String TARGET = "this site";

    private Preflight() {}

    /** Whether the server logs all that a link needs, and the account may read it. That of a migration need not read {@code _bdr}. */
    public static List<Finding> source(Server server, TableFilter filter, boolean migration) throws SQLException {
        List<Finding> findings = new LogSettings(server, SOURCE).problems(filter);
        new LinkGrants(server, filter).atSource(!migration).ifPresent(findings::add);
        return findings;
    }

    /** The same for the target, whose own log shows its writes, and whether the account may apply changes there. */
    public static List<Finding> target(Server server, TableFilter filter) throws SQLException {
        List<Finding> findings = new LogSettings(server, TARGET).problems(filter);
        new LinkGrants(server, filter).atTarget().ifPresent(findings::add);
        return findings;
    }

    /**
     * Whether the two servers suit each other.
     *
     * @param others sites that take writes, which {@code _bdr} may not know yet
     * @param sites how many take writes at least
     */
    public static List<Finding> pair(End here, End there, boolean twoWay, Set<String> others, int sites)
            throws SQLException {
        List<Finding> findings = new ArrayList<>(Likeness.problems(here, there, twoWay));
        findings.addAll(NativeChannels.between(here, there));
        if (twoWay) {
            findings.addAll(AutoIncrement.collisions(here, there, others, sites));
        }
        return findings;
    }

    /** Why a migration's link does not run while there is a link back. */
    public static String notOneWay(String site, String sourceSite) {
        return "ddl: all is for a one-way link, but " + sourceSite
                + " has a link from this site. Use ddl: stamped, or run ADMIN REMOVE BDR SITE " + site + " there.";
    }

    /** The part of {@link #pair} about AUTO_INCREMENT, for a link that may become two-way. */
    public static List<Finding> collidingIds(End here, End there, Set<String> others) throws SQLException {
        return AutoIncrement.collisions(here, there, others, 2);
    }

    /** Empty if a link may start by itself: the carried tables are the same at both sites, and hold no row. */
    public static Optional<String> whyNotEmpty(Connection target, Connection source, TableFilter filter)
            throws SQLException {
        return Emptiness.whyNot(target, source, filter);
    }

    /** The counter tables and sequences that would hand out one id at two sites. */
    public static List<String> idTables(Connection connection, TableFilter filter) throws SQLException {
        return IdTables.in(connection, filter);
    }

    /** Whether the holder's GTIDs show transactions that began on the writer's server. */
    public static boolean holdsWritesOf(Connection holder, Connection writer) throws SQLException {
        var holding = new Server(holder);
        // SHOW VARIABLES would cut a long value short.
        String gtids = holding.column(
                        holding.isMariaDb()
                                ? "SELECT CONCAT(@@gtid_binlog_state, ',', @@gtid_slave_pos)"
                                : "SELECT @@global.gtid_executed")
                .getFirst();
        return NativeChannels.origins(gtids).contains(new Server(writer).identity());
    }
}
