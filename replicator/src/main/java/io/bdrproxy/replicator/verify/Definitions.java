package io.bdrproxy.replicator.verify;

import io.bdrproxy.cluster.server.Server;
import io.bdrproxy.cluster.service.Queries;
import io.bdrproxy.policy.ddl.ObjectName;
import io.bdrproxy.replicator.TableFilter;
import io.bdrproxy.replicator.preflight.Inventory;
import io.bdrproxy.replicator.write.Pipe;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A site's schema, as one text for each part of each object. Counters, statistics and definers are no part of it. */
final class Definitions {
    /** In place of a text that the account may not read. */
    static final String HIDDEN = "\0hidden";

    static final String TRIGGER = "trigger ";
    static final String CONSTRAINT = "constraint ";
    static final String COLUMN_ORDER = "order of columns";

    private final Parties parties;
    private final Connection connection;
    private final TableFilter filter;
    /** The two kinds of server spell expressions and defaults each in its own way. */
    private final boolean oneKind;

    private final Map<SchemaObject, Map<String, String>> items = new HashMap<>();

    private Definitions(Parties parties, Pipe pipe, TableFilter filter) {
        this.parties = parties;
        this.connection = pipe.connection();
        this.filter = filter;
        oneKind = isOneKind(parties);
    }

    static boolean isOneKind(Parties parties) {
        return parties.all().stream()
                        .map(site -> site.server().isMariaDb())
                        .distinct()
                        .count()
                == 1;
    }

    /** By object, then by part. The part with no name says what the object is. */
    static Map<SchemaObject, Map<String, String>> read(Parties parties, Pipe pipe, TableFilter filter)
            throws SQLException {
        var all = new Definitions(parties, pipe, filter);
        all.schemas();
        new TableDefinitions(all, pipe.server()).read();
        new ProgramDefinitions(all, pipe.server()).read();
        return all.items;
    }

    private void schemas() throws SQLException {
        for (Server.Row row :
                query("schema_name AS place, default_collation_name AS value FROM information_schema.schemata")) {
            if (filter.carriesWholeSchema(row.get("place"))) {
                var item = new SchemaObject(parties.common(new ObjectName(row.get("place"), "")), "schema");
                put(item, "", "schema");
                put(item, "collation", detail(Spelling.collation(row.get("value"))));
            }
        }
    }

    boolean isOneKind() {
        return oneKind;
    }

    /** Null if it has not been read. */
    @Nullable
    String kindOf(SchemaObject item) {
        return items.getOrDefault(item, Map.of()).get("");
    }

    Map<ObjectName, List<Server.Row>> byTable(String view, String columns) throws SQLException {
        return Inventory.read(connection, filter, view, columns, Server::row);
    }

    SchemaObject table(ObjectName name) {
        return new SchemaObject(parties.common(name), "table");
    }

    List<Server.Row> query(String selection) throws SQLException {
        return Queries.list(connection, "SELECT " + selection, Server::row);
    }

    SchemaObject item(Server.Row row, String kind) {
        return new SchemaObject(parties.common(new ObjectName(row.get("place"), row.get("name"))), kind);
    }

    void putOf(Server.Row row, String part, String text) {
        put(item(row, "table"), part, text);
    }

    void put(SchemaObject item, String part, String text) {
        if (item.isIn(filter)) {
            items.computeIfAbsent(item, first -> new HashMap<>()).put(part, text);
        }
    }

    String detail(String text) {
        return oneKind ? text : "";
    }
}
