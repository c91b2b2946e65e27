package io.bdrproxy.policy.lint;

import static java.util.Objects.requireNonNull;

import io.bdrproxy.policy.ddl.DeclaredTables;
import io.bdrproxy.policy.ddl.ObjectName;
import io.bdrproxy.policy.lex.CharacterSet;
import io.bdrproxy.policy.lex.Dialect;
import io.bdrproxy.policy.lex.ServerVersion;
import io.bdrproxy.policy.lex.Sql;
import io.bdrproxy.policy.lex.Token;
import io.bdrproxy.policy.lex.Tokens;
import io.bdrproxy.policy.route.NamedStatements;
import io.bdrproxy.policy.route.SessionView;
import io.bdrproxy.policy.route.Source;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** The session that a script would have, from the server's defaults and the script's own SET and USE. */
final class ScriptSession implements SessionView {
    private static final String SQL_MODE = "@@sql_mode";
    private static final String CHARACTER_SET = "@@character_set_client";
    private static final String ENGINE = "@@default_storage_engine";
    private static final String EXPLICIT_DEFAULTS = "@@explicit_defaults_for_timestamp";
    private static final String LOG_BIN = "@@sql_log_bin";
    private static final String OLD_MODE = "@@old_mode";
    private static final String USUAL_COLLATION = "@@default_collation_for_utf8mb4";
    private static final String NARROW_UTF8 = "UTF8_IS_UTF8MB3";
    private static final String COORDINATE = "@bdr_coordinate";
    private static final int MARIADB_HAS_EXPLICIT_DEFAULTS = 101000;
    private static final Set<String> ON = Set.of("1", "ON", "TRUE");
    private static final Set<String> OFF = Set.of("0", "OFF", "FALSE");
    private static final Set<String> FOREIGN_MODES = Set.of("ANSI", "ORACLE", "MSSQL", "DB2", "POSTGRESQL", "MAXDB");

    private final DeclaredTables tables;
    private final Map<String, String> defaults;
    private final Map<String, String> settings;
    private final Map<String, List<String>> userVariables = new HashMap<>();
    private final NamedStatements named = new NamedStatements();
    private Dialect dialect;
    private String schema = DeclaredTables.UNNAMED_SCHEMA;
    private boolean coordinates;

    /** While one of a source's several texts is being judged, that source and that text. */
    private final Map<Source, Sql> chosen = new HashMap<>();

    ScriptSession(ServerVersion server, DeclaredTables tables) {
        this.tables = tables;
        boolean explicit = !server.mariaDb() || server.id() >= MARIADB_HAS_EXPLICIT_DEFAULTS;
        this.defaults = Map.of(
                SQL_MODE,
                "STRICT_TRANS_TABLES",
                CHARACTER_SET,
                "utf8mb4",
                ENGINE,
                "InnoDB",
                EXPLICIT_DEFAULTS,
                explicit ? "1" : "0",
                OLD_MODE,
                NARROW_UTF8,
                USUAL_COLLATION,
                "",
                LOG_BIN,
                "1");
        this.settings = new HashMap<>(defaults);
        this.dialect = readDialect(server);
    }

    void use(String other) {
        schema = other;
    }

    boolean coordinates() {
        return coordinates;
    }

    boolean logsToBinlog() {
        return !OFF.contains(setting(LOG_BIN));
    }

    List<String> variable(String name) {
        String setting = name.startsWith("@@global.") ? defaults.get(name.replace("global.", "")) : settings.get(name);
        return setting != null ? List.of(setting) : userVariables.getOrDefault(name, Values.UNKNOWN);
    }

    /** After a program has run, the user variables that it names may hold anything. */
    void doubtVariablesIn(Sql program) {
        Tokens tokens = program.tokens();
        for (Token token = tokens.next(); token.kind() != Token.Kind.END; token = tokens.next()) {
            if (token.is('@')) {
                userVariables.remove(Values.variable(tokens));
            }
        }
    }

    /** False if verdicts depend on the variable, and its value cannot be told. */
    boolean assign(String variable, List<String> values) {
        String name = variable.equals("@@storage_engine") ? ENGINE : variable;
        String value = values.getFirst();
        boolean known = values.size() == 1 && Placeholders.standIn(value).isEmpty();
        if (!name.startsWith("@@")) {
            userVariables.put(name, values);
            if (name.equals(COORDINATE) && known && !value.equalsIgnoreCase("NULL")) {
                coordinates = ON.contains(value.toUpperCase(Locale.ROOT));
            }
            return known || !name.equals(COORDINATE);
        }
        if (!defaults.containsKey(name)) {
            return true;
        }
        if (!known || (name.equals(SQL_MODE) && value.matches("[1-9]\\d*"))) {
            return false;
        }
        settings.put(name, value.equalsIgnoreCase("DEFAULT") ? defaults.get(name) : value);
        dialect = readDialect(dialect.server());
        return true;
    }

    private Dialect readDialect(ServerVersion server) {
        List<String> modes = new ArrayList<>(List.of(setting(SQL_MODE).split("\\s*,\\s*", -1)));
        if (modes.stream().anyMatch(FOREIGN_MODES::contains)) {
            modes.addAll(List.of("ANSI_QUOTES", "PIPES_AS_CONCAT"));
        }
        if (modes.contains("ANSI")) {
            modes.add("REAL_AS_FLOAT");
        }
        String characterSet = setting(CHARACTER_SET);
        return new Dialect.Fixed(
                server,
                String.join(",", modes),
                characterSet.matches("[A-Z]\\w*") ? new CharacterSet(characterSet) : CharacterSet.UTF8MB4);
    }

    private String setting(String name) {
        return requireNonNull(settings.get(name)).toUpperCase(Locale.ROOT);
    }

    /** Every text that the source may give. */
    List<Sql> texts(Source source) {
        Tokens tokens = source.first().through(source.last().end()).tokens();
        return new Values(tokens, this)
                .read().stream().map(text -> Sql.of(text, dialect)).toList();
    }

    void choosing(Source source, Sql text, Runnable judge) {
        chosen.put(source, text);
        judge.run();
        chosen.remove(source);
    }

    /** Of a statement and a no-op that stands in for it, the statement is the longer. */
    @Override
    public Optional<Sql> evaluate(Source source) {
        return Optional.ofNullable(chosen.get(source))
                .or(() -> texts(source).stream().max(Comparator.comparingInt(Sql::end)));
    }

    @Override
    public Dialect dialect() {
        return dialect;
    }

    @Override
    public NamedStatements namedStatements() {
        return named;
    }

    @Override
    public String schema() {
        return schema;
    }

    @Override
    public String defaultEngine() {
        return setting(ENGINE);
    }

    @Override
    public boolean explicitDefaultsForTimestamp() {
        return !OFF.contains(setting(EXPLICIT_DEFAULTS));
    }

    /** Empty while the script has left the server's own choice. */
    @Override
    public Optional<String> collationOf(String characterSet) {
        if (characterSet.equals("utf8") && !setting(OLD_MODE).contains(NARROW_UTF8)) {
            return Optional.of("utf8mb4_general_ci");
        }
        return Optional.of(setting(USUAL_COLLATION).toLowerCase(Locale.ROOT))
                .filter(chosen -> chosen.startsWith(characterSet + "_"));
    }

    @Override
    public boolean isTemporary(ObjectName table) {
        return tables.isTemporary(table);
    }
}
