package io.bdrproxy.policy.ddl;

import static java.util.stream.Collectors.joining;

import io.bdrproxy.policy.lex.Sql;
import io.bdrproxy.policy.lex.Token;
import io.bdrproxy.policy.lex.Tokens;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/**
 * What a statement changes, from its text alone.
 *
 * @param verb its first word, in upper case
 * @param type such as {@code TABLE} or {@code DATABASE}; an index counts as its table. {@link #ROWS} for DML, and empty
 *     for any other statement
 * @param objects in the order written; none if they cannot be told. A database has the empty name
 * @param related the table that a new trigger is on, or that a new table is like
 * @param modifiers what else its head says, in one spelling
 * @param rest the text that follows all this
 */
public record Subject(
        String verb, String type, List<ObjectName> objects, Optional<ObjectName> related, String modifiers, Sql rest) {
    public static final String ROWS = "ROWS";
    public static final String TABLE = "TABLE";
    public static final String DATABASE = "DATABASE";
    public static final String TRIGGER = "TRIGGER";

    /** The schema is the default one, or empty. */
    public static Subject of(Sql statement, String schema) {
        return new SubjectReader(statement, schema).read();
    }

    /** The table that an INSERT, REPLACE, UPDATE or DELETE changes. Any other statement is left unread. */
    public static Optional<String> tableWritten(Sql statement) {
        return SubjectReader.WRITES.contains(statement.tokens().peek().keyword())
                ? of(statement, "").objects().stream().findFirst().map(ObjectName::name)
                : Optional.empty();
    }

    /**
     * Its type and its objects, as in {@code TABLE shop.orders}. A server that rewrites a statement may reorder a list
     * and change the letter case, so this is sorted and in lower case.
     */
    public String title() {
        return (type + " "
                        + objects.stream()
                                .map(Subject::spell)
                                .distinct()
                                .sorted()
                                .collect(joining(", ")))
                .strip();
    }

    /** Whether one title has the type of another and only objects of it, as when a server logs a DROP in parts. */
    public static boolean covers(String whole, String part) {
        List<String> all = List.of(whole.split(",? ", -1));
        List<String> some = List.of(part.split(",? ", -1));
        return all.getFirst().equals(some.getFirst()) && new HashSet<>(all).containsAll(some);
    }

    /** Feeds what the statement says to the sink, piece by piece, the same in whichever way it is spelt. */
    public void normalise(Consumer<String> sink) {
        sink.accept(verb + " " + modifiers);
        sink.accept(
                verb.equals("DROP")
                        ? title()
                        : type + objects.stream().map(Subject::spell).toList());
        related.map(Subject::spell).ifPresent(sink);
        Set<String> schemas =
                objects.stream().map(object -> Scope.fold(object.schema())).collect(Collectors.toSet());
        Tokens tokens = rest.tokens();
        for (Token token = tokens.next(); token.kind() != Token.Kind.END; token = tokens.next()) {
            if (token.isName()) {
                String name = Scope.fold(token.value());
                if (!schemas.contains(name) || !tokens.accept('.')) {
                    sink.accept("`" + name);
                }
            } else if (!token.is(';')) {
                sink.accept(token.kind() == Token.Kind.STRING ? "'" + token.value() : token.text());
            }
        }
    }

    private static String spell(ObjectName object) {
        return object.name().isEmpty() ? spell(object.schema()) : spell(object.schema()) + "." + spell(object.name());
    }

    /** No name holds a separator of the title. */
    private static String spell(String name) {
        return Scope.fold(name)
                .replace("%", "%25")
                .replace(" ", "%20")
                .replace(",", "%2c")
                .replace(".", "%2e");
    }
}
