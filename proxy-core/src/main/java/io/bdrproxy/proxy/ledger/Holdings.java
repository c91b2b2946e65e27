package io.bdrproxy.proxy.ledger;

import io.bdrproxy.policy.session.Change;
import io.bdrproxy.policy.session.Effects;
import io.bdrproxy.policy.session.Trait;
import io.bdrproxy.protocol.message.Capabilities;
import io.bdrproxy.protocol.message.QueryAttributes;
import io.netty.util.collection.IntObjectHashMap;
import io.netty.util.collection.IntObjectMap;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What a session holds on its server, as far as its commands and their outcomes show. */
final class Holdings {
    static final int MAX_VARIABLES = 1000;
    private static final int MAX_SETTINGS = 100;
    private static final int MAX_SETTING_BYTES = 64 << 10;

    /** What only the old server could say. */
    enum Unseen {
        ROUTINE("it has called a routine"),
        SETTING("it has computed a session variable"),
        VARIABLE("it may have computed a user variable"),
        NAMED_LOCK("it may hold a named lock"),
        INSERT_ID("");

        final String reason;

        Unseen(String reason) {
            this.reason = reason;
        }
    }

    final List<Change.Setting> settings = new ArrayList<>();
    final List<Change.NextTransaction> nextTransaction = new ArrayList<>();
    final Set<String> variables = new HashSet<>();
    final Set<Unseen> unseen = EnumSet.noneOf(Unseen.class);
    final IntObjectMap<PreparedStatement> binary = new IntObjectHashMap<>(2);
    final Map<String, PreparedStatement> named = new HashMap<>();
    byte @Nullable [] schemaCommand;

    /** The value of LAST_INSERT_ID() when the server was last asked. */
    String insertId = "0";

    /** Whether the session's defaults are those after a COM_RESET_CONNECTION, and not those of a login. */
    boolean wasReset;

    /** Whether a trigger may have run, and set a variable that no statement has named. */
    boolean hasWritten;

    /** To tell the client's own from a routine's in the server's counters. */
    int tablesCreated;

    int namedPrepares;

    private final Capabilities capabilities;
    private final Set<String> immovable = new HashSet<>();
    private final Set<String> temporaryTables = new HashSet<>();
    private List<Change.Setting> prepareSettings = List.of();
    private long prepares;

    Holdings(Capabilities capabilities, byte @Nullable [] schemaCommand) {
        this.capabilities = capabilities;
        this.schemaCommand = schemaCommand;
    }

    /** COM_RESET_CONNECTION leaves only the schema and the roles. */
    Holdings afterReset() {
        var next = new Holdings(capabilities, schemaCommand);
        next.wasReset = true;
        settings.stream().filter(Holdings::setsRoles).forEach(next::add);
        return next;
    }

    private static boolean setsRoles(Change.Setting setting) {
        return setting.statement().tokens().at("SET", "ROLE");
    }

    /** Something that no server but this one has. */
    Optional<String> anchor() {
        return temporaryTables.isEmpty() ? immovable.stream().findFirst() : Optional.of("a temporary table");
    }

    /** Whether a cursor is open, or an execution half sent. */
    boolean isMidway() {
        return binary.values().stream().anyMatch(statement -> statement.hasCursor || statement.hasLongData);
    }

    PreparedStatement.Context context() {
        return new PreparedStatement.Context(
                prepares++, schemaCommand, unseen.contains(Unseen.SETTING) ? null : prepareSettings);
    }

    /** Notes what a statement may have done, whatever its outcome. */
    void ran(Effects effects) {
        if (!effects.variables().isEmpty()) {
            if (variables.size() + effects.variables().size() <= MAX_VARIABLES) {
                variables.addAll(effects.variables());
            } else if (!variables.containsAll(effects.variables())) {
                immovable.add("more than " + MAX_VARIABLES + " user variables");
            }
        }
        hasWritten |= effects.has(Trait.WRITES);
        mark(
                Unseen.VARIABLE,
                effects.has(Trait.COMPUTES_VARIABLE) || (effects.has(Trait.WRITES) && !variables.isEmpty()));
        if (effects.has(Trait.COMPUTES_SETTING)
                && Stream.concat(binary.values().stream(), named.values().stream())
                        .anyMatch(statement -> statement.context != null && statement.context.settings() == null)) {
            immovable.add("a statement that was prepared under computed settings, which have since changed");
        }
        mark(Unseen.SETTING, effects.has(Trait.COMPUTES_SETTING));
        mark(Unseen.ROUTINE, effects.has(Trait.RUNS_ROUTINE));
        mark(Unseen.NAMED_LOCK, effects.has(Trait.TAKES_NAMED_LOCK));
        // The reply to INSERT ... RETURNING does not show the id.
        mark(Unseen.INSERT_ID, effects.has(Trait.SETS_INSERT_ID) || effects.has(Trait.WRITES));
    }

    private void mark(Unseen what, boolean happened) {
        if (happened) {
            unseen.add(what);
        }
    }

    /** Notes how a statement ended. A PREPARE's text is given apart, since it may have come from a variable. */
    void ended(Effects effects, boolean failed, @Nullable PreparedStatement preparing) {
        List<Change> changes = effects.changes();
        if (!failed && !nextTransaction.isEmpty() && changes.isEmpty()) {
            nextTransaction.clear();
        }
        if (failed && effects.has(Trait.SEVERAL) && !changes.isEmpty()) {
            immovable.add("the effects of a packet of statements that failed midway");
        }
        for (int i = 0; i < changes.size(); i++) {
            Change change = changes.get(i);
            PreparedStatement statement = executedBy(change);
            if (statement != null) {
                ran(statement.effects);
                ended(statement.effects, failed, null);
            } else if (!failed) {
                apply(change, preparing);
            } else if (change instanceof Change.Prepare(String name)) {
                named.remove(name);
            }
        }
    }

    /** The statement that an EXECUTE names. */
    @Nullable
    PreparedStatement executedBy(Change change) {
        return change instanceof Change.Execute(String name) ? named.get(name) : null;
    }

    private void apply(Change change, @Nullable PreparedStatement preparing) {
        switch (change) {
            case Change.Setting setting -> add(setting);
            case Change.NextTransaction setting -> {
                if (nextTransaction.size() == MAX_SETTINGS) {
                    nextTransaction.removeFirst();
                }
                nextTransaction.add(setting);
            }
            case Change.Use use -> use(QueryAttributes.query(use.statement().toBytes(), capabilities));
            case Change.Hold(String what, boolean held) when held -> immovable.add(what);
            case Change.Hold hold -> immovable.remove(hold.what());
            case Change.CreateTable(String name, boolean temporary) -> {
                tablesCreated++;
                if (temporary) {
                    temporaryTables.add(name);
                }
            }
            case Change.DropTable(String name) -> temporaryTables.remove(name);
            case Change.RenameTable() -> loseTrackOfTables();
            case Change.Prepare(String name)
            when preparing != null -> {
                var statement = new PreparedStatement(name, preparing.text, preparing.effects);
                statement.context = context();
                named.put(name, statement);
                namedPrepares++;
            }
            case Change.Prepare prepare -> immovable.add("a prepared statement whose text was not seen");
            case Change.Deallocate(String name) -> named.remove(name);
            case Change.Execute execute -> {}
        }
    }

    void use(byte[] command) {
        schemaCommand = command;
        loseTrackOfTables();
    }

    /** From now on, a DROP of the same name may mean another table. */
    private void loseTrackOfTables() {
        if (!temporaryTables.isEmpty()) {
            immovable.add("a temporary table");
        }
    }

    /** Takes what the old server has said: all the settings, unless the list is empty, and the user variables. */
    void takeStock(List<Change.Setting> all, Change.@Nullable Setting userVariables) {
        if (!all.isEmpty()) {
            settings.clear();
            settings.addAll(all);
            prepareSettings = all;
        }
        if (userVariables != null) {
            settings.removeIf(earlier -> earlier.key().equals(userVariables.key()));
            settings.add(userVariables);
        }
        unseen.clear();
    }

    private void add(Change.Setting setting) {
        if (!setting.key().isEmpty()) {
            settings.removeIf(earlier -> earlier.key().equals(setting.key()));
        }
        int size = setting.statement().end() - setting.statement().start();
        if (settings.size() >= MAX_SETTINGS || size > MAX_SETTING_BYTES) {
            unseen.add(
                    setting.key().startsWith("@") && !setting.key().contains(",") ? Unseen.VARIABLE : Unseen.SETTING);
            mark(Unseen.VARIABLE, !variables.isEmpty());
            return;
        }
        settings.add(setting);
        if (setting.affectsPrepare()) {
            prepareSettings =
                    settings.stream().filter(Change.Setting::affectsPrepare).toList();
        }
    }
}
