package io.bdrproxy.it.campaign;

import io.bdrproxy.it.harness.Contents;
import io.bdrproxy.it.harness.Login;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/**
 * What the servers hold when the clients have stopped.
 *
 * @param marks by operation, its rows in the tables that only grow
 * @param registers by key, the operation whose row stands
 * @param tickets by site, its counter
 * @param balances by site, what its second account holds
 * @param losers the operations whose rows some site keeps as losers
 * @param lostDeletes the site and the key of each delete that is on record as a loser
 * @param objects the names of tables, views, columns, indexes and triggers at any server
 * @param differences how the servers differ from the first
 */
record Aftermath(
        Map<Long, Integer> marks,
        Map<String, Long> registers,
        Map<String, Long> tickets,
        Map<String, Long> balances,
        Set<Long> losers,
        Set<List<String>> lostDeletes,
        Set<String> objects,
        List<String> differences) {
    private static final String MARKS = """
            SELECT operation, COUNT(*) FROM (
                SELECT operation FROM entry UNION ALL SELECT operation FROM note UNION ALL SELECT operation FROM reply
            ) marks GROUP BY operation""";
    private static final String CATALOGUE = """
            SELECT table_name, table_name, table_type FROM information_schema.tables WHERE table_schema = 'shop'
            UNION ALL SELECT column_name, table_name, CONCAT_WS(' ', ordinal_position, column_type, is_nullable, column_default)
                FROM information_schema.columns WHERE table_schema = 'shop'
            UNION ALL SELECT index_name, table_name, CONCAT_WS(' ', seq_in_index, column_name, non_unique)
                FROM information_schema.statistics WHERE table_schema = 'shop'
            UNION ALL SELECT trigger_name, event_object_table, '' FROM information_schema.triggers WHERE trigger_schema = 'shop'""";
    private static final String LOSERS = """
            SELECT JSON_UNQUOTE(JSON_EXTRACT(row_key, '$.name')), JSON_EXTRACT(losing_row, '$.operation'), loser
            FROM _bdr.conflict WHERE table_name = 'register'""";

    static Aftermath empty() {
        return new Aftermath(
                new HashMap<>(),
                new HashMap<>(),
                new HashMap<>(),
                new HashMap<>(),
                new HashSet<>(),
                new HashSet<>(),
                new HashSet<>(),
                new ArrayList<>());
    }

    /** The name, the table and the definition of each object. */
    static List<List<String>> catalogue(ServerNode server) throws SQLException {
        return server.root().rows(CATALOGUE);
    }

    /** It asks each server itself, and no proxy. */
    static Aftermath read(List<ServerNode> servers) throws SQLException {
        ServerNode first = servers.getFirst();
        Login shop = first.root().in("shop");
        var aftermath = empty();
        shop.rows(MARKS).forEach(row -> aftermath.marks.put(Long.valueOf(row.get(0)), Integer.valueOf(row.get(1))));
        shop.rows("SELECT name, operation FROM register")
                .forEach(row -> aftermath.registers.put(row.get(0), Long.valueOf(row.get(1))));
        shop.rows("SELECT site, number FROM ticket")
                .forEach(row -> aftermath.tickets.put(row.get(0), Long.valueOf(row.get(1))));
        shop.rows("SELECT site, balance FROM account WHERE side = 1")
                .forEach(row -> aftermath.balances.put(row.get(0), Long.valueOf(row.get(1))));
        List<List<String>> catalogue = catalogue(first);
        for (ServerNode server : servers) {
            for (List<String> loser : server.root().rows(LOSERS)) {
                if (loser.get(1) == null) {
                    aftermath.lostDeletes.add(List.of(loser.get(2), loser.get(0)));
                } else {
                    aftermath.losers.add(Long.valueOf(loser.get(1)));
                }
            }
            List<List<String>> own = catalogue(server);
            own.forEach(object -> aftermath.objects.add(object.getFirst()));
            var unshared = Stream.concat(own.stream(), catalogue.stream())
                    .filter(object -> !own.contains(object) || !catalogue.contains(object))
                    .toList();
            if (!unshared.isEmpty()) {
                aftermath.differences.add("only one of " + first + " and " + server + " has " + unshared);
            }
            Contents.difference("shop", first.name(), first.root(), server.name(), server.root())
                    .ifPresent(aftermath.differences::add);
        }
        return aftermath;
    }
}
