package io.bdrproxy.proxy.ledger;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.bdrproxy.cluster.routine.RoutineTraces;
import io.bdrproxy.policy.ddl.ObjectName;
import io.bdrproxy.policy.lex.CharacterSet;
import io.bdrproxy.policy.lex.Dialect;
import io.bdrproxy.policy.lex.Sql;
import io.bdrproxy.policy.session.Change;
import io.bdrproxy.protocol.message.ErrorPacket;
import io.bdrproxy.protocol.message.TextResult;
import io.bdrproxy.proxy.conversation.Conversation;
import io.bdrproxy.proxy.conversation.Row;
import io.bdrproxy.proxy.ledger.Holdings.Unseen;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;

/** Completes a session's books as it leaves a server, by asking that server what its commands did not show. */
public final class Inventory {
    /** These are read before the inventory changes them, and are always carried. */
    private static final List<String> READ_FIRST = List.of(
            "character_set_client", "character_set_results", "collation_connection", "sql_mode", "sql_select_limit");

    /** These cannot be set, or follow from others. */
    private static final Set<String> NOT_CARRIED = Set.of(
            "autocommit",
            "character_set_connection",
            "character_set_database",
            "collation_database",
            "gtid_owned",
            "max_allowed_packet",
            "net_buffer_length",
            "max_user_connections",
            "sql_log_bin");

    /** Whether a variable has a value for each session, by the server's version and the variable's name. */
    private static final Map<String, Boolean> IN_SESSION = new ConcurrentHashMap<>();

    private static final int GLOBAL_ONLY = 1238;
    private static final int INSERT_ID = 0;
    private static final int NAMED_LOCKS = 1;
    private static final int SCHEMA = 2;
    private static final int ROLES = 3;
    private static final int LOG_BIN = 4;
    private static final int TIMESTAMP = 5;
    private static final int FIRST_SETTING = 6;

    private final Ledger ledger;
    private final Holdings holdings;
    private final Conversation conversation;

    private Inventory(Ledger ledger, Conversation conversation) {
        this.ledger = ledger;
        this.holdings = ledger.holdings;
        this.conversation = conversation;
    }

    /** Asks the old server. This spoils the session there, and changes the books only if every answer came. */
    public static void take(Ledger ledger, Conversation conversation, RoutineTraces traces) throws Immovable {
        new Inventory(ledger, conversation).take(traces);
    }

    /** The old server is gone, so the books must do as they are. */
    public static void forgo(Ledger ledger, RoutineTraces traces) throws Immovable {
        for (Unseen unseen : ledger.holdings.unseen) {
            if (unseen != Unseen.INSERT_ID) {
                throw new Immovable(unseen.reason + ", and the old server cannot be asked");
            }
        }
        if (traces.functionsKeepState()) {
            throw new Immovable("a stored function may have left state in it, and the old server cannot be asked");
        }
        ledger.doubts.insertId |= ledger.holdings.unseen.remove(Unseen.INSERT_ID);
        ledger.doubts.unnamedVariables |= ledger.holdings.hasWritten;
    }

    private void take(RoutineTraces traces) throws Immovable {
        List<String> asked = new ArrayList<>(List.of(
                "LAST_INSERT_ID()",
                "RELEASE_ALL_LOCKS()",
                "DATABASE()",
                "CURRENT_ROLE()",
                "@@sql_log_bin + 0",
                "@@timestamp"));
        READ_FIRST.forEach(name -> asked.add("@@" + name));
        boolean knownOpen = inTransaction();
        Row row = conversation.select(asked.toArray(String[]::new));
        // An error carries no status flags.
        if (!knownOpen && inTransaction() && holdings.unseen.contains(Unseen.ROUTINE)) {
            throw new Immovable("a routine that failed has left a transaction open");
        }
        if (!row.text(NAMED_LOCKS).equals("0")) {
            throw new Immovable("it holds a named lock");
        }
        boolean routines = holdings.unseen.contains(Unseen.ROUTINE) || traces.functionsKeepState();
        boolean settingsUnseen = routines || holdings.unseen.contains(Unseen.SETTING);
        boolean listed = ledger.server.mariaDb() && (routines || holdings.hasWritten);
        if (settingsUnseen || listed || !holdings.variables.isEmpty()) {
            conversation.execute("SET NAMES utf8mb4, sql_select_limit = 1000000");
        }
        if (routines) {
            requireNoLeftovers();
        }
        Set<String> names = new TreeSet<>(holdings.variables);
        if (listed) {
            names.addAll(pairs("SELECT variable_name, 0 FROM information_schema.USER_VARIABLES")
                    .keySet());
        } else if (routines) {
            names.addAll(traces.variables());
        }
        String variables = UserVariables.assignments(conversation, names);
        List<Change.Setting> settings = settingsUnseen ? List.of(roles(row), settings(row)) : List.of();

        holdings.takeStock(settings, variables.isEmpty() ? null : setting("(variables)", "SET " + variables, false));
        holdings.variables.addAll(names);
        holdings.insertId = row.text(INSERT_ID);
        holdings.schemaCommand = row.bytes(SCHEMA) == null ? null : holdings.schemaCommand;
        ledger.doubts.unnamedVariables |= holdings.hasWritten && !listed;
    }

    private boolean inTransaction() {
        return conversation.tracker().inTransaction();
    }

    /** No server lists a session's temporary tables or prepared statements, but each counts them, in routines too. */
    private void requireNoLeftovers() throws Immovable {
        Map<String, String> counters = pairs("SHOW SESSION STATUS WHERE variable_name IN"
                + " ('Com_create_table', 'Com_create_temporary_table', 'Com_prepare_sql')");
        long tables = Long.parseLong(counters.getOrDefault("com_create_table", "0"))
                + Long.parseLong(counters.getOrDefault("com_create_temporary_table", "0"));
        if (tables > holdings.tablesCreated
                || Long.parseLong(counters.getOrDefault("com_prepare_sql", "0")) > holdings.namedPrepares) {
            throw new Immovable("a routine may have left a temporary table or a prepared statement in it");
        }
    }

    private Change.Setting roles(Row row) {
        String roles = row.text(ROLES);
        String list = roles.isEmpty() ? "NONE" : ledger.server.mariaDb() ? ObjectName.quote(roles) : roles;
        return setting("(roles)", "SET ROLE " + list, true);
    }

    private Change.Setting settings(Row row) throws Immovable {
        var assignments = new StringJoiner(", ", "SET ", "");
        Map<String, String> global = pairs("SHOW GLOBAL VARIABLES");
        for (Map.Entry<String, String> own : pairs("SHOW SESSION VARIABLES").entrySet()) {
            String name = own.getKey();
            boolean differs = !global.getOrDefault(name, own.getValue()).equals(own.getValue());
            if (differs && !NOT_CARRIED.contains(name) && !READ_FIRST.contains(name) && isSessions(name)) {
                assignments.add(assignment(name, own.getValue()));
            }
        }
        for (int i = 0; i < READ_FIRST.size(); i++) {
            String name = READ_FIRST.get(i);
            boolean isNull = row.bytes(FIRST_SETTING + i) == null;
            assignments.add(isNull ? name + " = NULL" : assignment(name, row.text(FIRST_SETTING + i)));
        }
        // It has no global value to differ from, but it stands still only if it was set.
        String timestamp = conversation.select("@@timestamp").text(0);
        if (timestamp.equals(row.text(TIMESTAMP))) {
            assignments.add(assignment("timestamp", timestamp));
        }
        if (row.text(LOG_BIN).equals("0")) {
            assignments.add("sql_log_bin = 0");
        }
        return setting("(settings)", assignments.toString(), true);
    }

    /** The session's list holds global variables too, and one such as {@code gtid_executed} changes between the two. */
    private boolean isSessions(String name) {
        String key = ledger.server + " " + name;
        Boolean known = IN_SESSION.get(key);
        if (known == null) {
            byte[] reply =
                    conversation.query("DO @@session." + ObjectName.quote(name)).getLast();
            known = !ErrorPacket.is(reply) || ErrorPacket.parse(reply).code() != GLOBAL_ONLY;
            IN_SESSION.put(key, known);
        }
        return known;
    }

    private static String assignment(String name, String value) throws Immovable {
        if (!value.matches("[ -~&&[^'\\\\]]*")) {
            throw new Immovable("its value of " + name + " cannot be carried");
        }
        return ObjectName.quote(name) + " = " + (value.matches("-?\\d+(\\.\\d+)?") ? value : "'" + value + "'");
    }

    private Change.Setting setting(String key, String sql, boolean affectsPrepare) {
        return new Change.Setting(
                key, Sql.of(sql, new Dialect.Fixed(ledger.server, "", CharacterSet.UTF8MB4)), affectsPrepare);
    }

    /** The first two columns of each row, the first in lower case. */
    private Map<String, String> pairs(String query) {
        TextResult result = conversation.result(conversation.query(query));
        Map<String, String> pairs = new LinkedHashMap<>();
        for (int row = 0; row < result.rowCount(); row++) {
            pairs.put(result.text(row, 0, UTF_8).toLowerCase(Locale.ROOT), result.text(row, 1, UTF_8));
        }
        return pairs;
    }
}
