package io.bdrproxy.policy.ddl;

import io.bdrproxy.policy.lex.Sql;
import io.bdrproxy.policy.lex.Token;
import io.bdrproxy.policy.lex.Tokens;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What a coordinated statement touches, from its text alone. */
public final class Footprint {
    /** How the names of the triggers that fence a table begin. */
    public static final String FENCE = "_bdr_fence_";

    private static final String ONLINE_SCHEMA_CHANGE = "pt_osc_";
    private static final Set<String> REDEFINITIONS = Words.of("MODIFY CHANGE");

    /** A privilege on a table, or with the empty name on a database. The empty privilege stands for any. */
    public record Right(String privilege, ObjectName object) {}

    private final Sql statement;
    private final Subject subject;
    private final List<ObjectName> parents = new ArrayList<>();
    private final List<String> numberedColumns = new ArrayList<>();
    private final Set<String> words = new HashSet<>();
    private boolean dropsPartitions;

    /** The schema is the default one, or empty. */
    public Footprint(Sql statement, String schema) {
        this.statement = statement;
        this.subject = Subject.of(statement, schema);
        if (!subject.objects().isEmpty() && !isOn(Subject.TRIGGER)) {
            readClauses();
        }
    }

    private void readClauses() {
        Tokens tokens = subject.rest().tokens();
        String redefined = "";
        int depth = 0;
        for (boolean clauseStarts = true; !tokens.atEnd(); ) {
            Token token = tokens.next();
            words.add(token.keyword());
            if (token.is("REFERENCES")) {
                // A bare name means a table beside the child, whatever the default schema.
                String first = tokens.next().value();
                parents.add(
                        tokens.accept('.')
                                ? new ObjectName(first, tokens.next().value())
                                : new ObjectName(first().schema(), first));
            } else if (clauseStarts && REDEFINITIONS.contains(token.keyword())) {
                tokens.accept("COLUMN");
                tokens.accept("IF", "EXISTS");
                redefined = tokens.next().value();
            } else if (!redefined.isEmpty() && (token.is("AUTO_INCREMENT") || token.is("SERIAL"))) {
                numberedColumns.add(redefined);
            }
            dropsPartitions |= (token.is("DROP") || token.is("TRUNCATE")) && tokens.at("PARTITION");
            depth += token.is('(') ? 1 : token.is(')') ? -1 : 0;
            clauseStarts = depth == 0 && token.is(',');
            redefined = clauseStarts ? "" : redefined;
        }
    }

    /** The tables that it changes, under their old and new names, and those to which it adds a foreign key. */
    public List<ObjectName> tables() {
        List<ObjectName> tables = new ArrayList<>(isOn(Subject.TABLE) ? subject.objects() : List.of());
        if (isOn(Subject.TRIGGER)) {
            subject.related().ifPresent(tables::add);
        }
        tables.addAll(parents);
        return tables;
    }

    public Optional<String> droppedSchema() {
        return isOn(Subject.DATABASE) && !does("ALTER") ? Optional.of(first().schema()) : Optional.empty();
    }

    /** Only the server knows its table. */
    public Optional<ObjectName> droppedTrigger() {
        return isOn(Subject.TRIGGER) && does("DROP") ? Optional.of(first()) : Optional.empty();
    }

    /** Whether it throws away whole tables' rows, to which other tables may refer. */
    public boolean empties() {
        return !isOn(Subject.TRIGGER) && !does("ALTER") && !does("RENAME") && !isIndex();
    }

    /** The existing columns that it declares AUTO_INCREMENT. The server numbers their zeros and NULLs. */
    public List<String> numberedColumns() {
        return List.copyOf(numberedColumns);
    }

    /** Whether it may convert a column's values. */
    public boolean redefines() {
        return does("ALTER") && REDEFINITIONS.stream().anyMatch(words::contains);
    }

    public boolean mentionsTimestamp() {
        return words.contains("TIMESTAMP");
    }

    /** Of a new trigger, as {@code user@host}. */
    public Optional<String> definer(String currentUser) {
        if (!isOn(Subject.TRIGGER) || !does("CREATE")) {
            return Optional.empty();
        }
        Tokens tokens = statement.tokens();
        tokens.next();
        tokens.accept("OR", "REPLACE");
        if (!tokens.accept("DEFINER") || !tokens.accept('=') || tokens.at("CURRENT_USER")) {
            return Optional.of(currentUser);
        }
        var account = new StringBuilder();
        while (!tokens.at("TRIGGER") && !tokens.atEnd()) {
            account.append(tokens.next().value());
        }
        return Optional.of(account.indexOf("@") < 0 ? account + "@%" : account.toString());
    }

    /** Privileges without which the server surely refuses it. It may ask for more. */
    public List<Right> rights() {
        List<Right> rights = new ArrayList<>();
        List<ObjectName> objects = subject.objects();
        for (int i = 0; i < objects.size() && !isOn(Subject.TRIGGER); i++) {
            for (String privilege : privileges(i)) {
                rights.add(new Right(privilege, objects.get(i)));
            }
        }
        if (isOn(Subject.TRIGGER)) {
            subject.related().ifPresent(table -> rights.add(new Right("TRIGGER", table)));
        }
        String toRefer = statement.dialect().server().mariaDb() ? "" : "REFERENCES";
        parents.forEach(parent -> rights.add(new Right(toRefer, parent)));
        return rights;
    }

    private List<String> privileges(int place) {
        if (isIndex()) {
            return List.of("INDEX");
        }
        return switch (subject.verb()) {
            case "RENAME" -> place % 2 == 0 ? List.of("ALTER", "DROP") : List.of("CREATE", "INSERT");
            case "ALTER" -> {
                boolean renames = subject.objects().size() > 1 && words.contains("RENAME");
                if (place > 0) {
                    yield renames ? List.of("CREATE", "INSERT") : List.of("");
                }
                yield renames || dropsPartitions ? List.of("ALTER", "DROP") : List.of("ALTER");
            }
            case "CREATE" ->
                statement.tokens().at("CREATE", "OR", "REPLACE") ? List.of("CREATE", "DROP") : List.of("CREATE");
            default -> List.of("DROP");
        };
    }

    /** The verdict, unless something beside its clauses keeps the statement from being coordinated. */
    Verdict limit(Verdict verdict) {
        if (subject.objects().stream().map(ObjectName::schema).anyMatch(SystemSchemas::contains)) {
            return verdict.uncoordinated();
        }
        Rule obstacle = obstacle();
        return obstacle == null ? verdict : obstacle.on(verdict.clause());
    }

    private @Nullable Rule obstacle() {
        if (subject.objects().isEmpty()) {
            return Rule.NOT_UNDERSTOOD;
        }

        if (isOn(Subject.TRIGGER)) {
            String name = Scope.fold(first().name());
            return name.startsWith(FENCE)
                    ? Rule.FENCE
                    : name.startsWith(ONLINE_SCHEMA_CHANGE) && does("CREATE") ? Rule.SHADOW_TABLE : null;
        }
        if (isOn(Subject.DATABASE)) {
            return words.contains("ONLY") ? Rule.READ_ONLY_DATABASE : null;
        }
        if (subject.modifiers().contains("IGNORE")) {
            return Rule.IGNORED_ROWS;
        }
        return changesSchema() ? Rule.OTHER_SCHEMA : null;
    }

    private boolean changesSchema() {
        List<ObjectName> objects = subject.objects();
        boolean renames = does("RENAME") || (does("ALTER") && words.contains("RENAME"));
        // RENAME TABLE has pairs of names. ALTER TABLE has one old name, and may give several new ones.
        for (int i = 1; renames && i < objects.size(); i += does("RENAME") ? 2 : 1) {
            if (!objects.get(i).schema().equals(objects.get(i - 1).schema())) {
                return true;
            }
        }
        return false;
    }

    private ObjectName first() {
        return subject.objects().getFirst();
    }

    private boolean isIndex() {
        return subject.modifiers().contains("INDEX");
    }

    private boolean isOn(String type) {
        return subject.type().equals(type);
    }

    private boolean does(String verb) {
        return subject.verb().equals(verb);
    }
}
