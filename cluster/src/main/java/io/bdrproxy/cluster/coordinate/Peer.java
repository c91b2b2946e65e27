package io.bdrproxy.cluster.coordinate;

import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Another site, as this site's link from it last saw it.
 *
 * @param hold as of the link's checkpoint, so all that the site wrote before is here
 * @param trouble why the link is not moving, or empty
 */
public record Peer(String name, Hold.@Nullable Seen hold, String trouble) {
    private static final String QUERY = """
            SELECT source, JSON_UNQUOTE(JSON_EXTRACT(checkpoint, '$.source.hold.token')),
              JSON_UNQUOTE(JSON_EXTRACT(checkpoint, '$.source.hold.step')),
              JSON_UNQUOTE(JSON_EXTRACT(checkpoint, '$.source.hold.note')), IF(paused, 'paused', state)
            FROM _bdr.link WHERE site = ? AND NOT removed ORDER BY source""";

    /** All that are on record. */
    public static List<Peer> all(Connection connection, String site) throws SQLException {
        return CoordinationTables.list(connection, QUERY, Peer::read, site);
    }

    private static Peer read(ResultSet row) throws SQLException {
        String token = row.getString(2);
        return new Peer(
                row.getString(1),
                token == null ? null : new Hold.Seen(token, Hold.Step.of(row.getString(3)), row.getString(4)),
                row.getString(5).equals("running") ? "" : "the link from it is " + row.getString(5));
    }

    public boolean hasReached(String token, Hold.Step step) {
        return hold != null && hold.token().equals(token) && hold.step().hasReached(step);
    }

    /** Whether its writers may be waiting. */
    boolean holds(String token) {
        return hasReached(token, Hold.Step.PREPARED);
    }

    Optional<String> refusal(String token) {
        return hold != null && hold.token().equals(token) && hold.step() == Hold.Step.REFUSED
                ? Optional.of(hold.note())
                : Optional.empty();
    }

    /** Its name, and why it is waited for. */
    public String describe(String token) {
        if (!trouble.isEmpty()) {
            return name + " (" + trouble + ")";
        }
        if (hold == null || !hold.token().equals(token)) {
            return name + " (no answer: it is down, or a link to or from it is behind or stopped)";
        }
        return name + " (" + (hold.note().isEmpty() ? hold.step().label() : hold.note()) + ")";
    }
}
