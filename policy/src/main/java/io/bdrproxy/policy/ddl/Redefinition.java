package io.bdrproxy.policy.ddl;

import io.bdrproxy.policy.ddl.Column.Nullability;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A MODIFY or a CHANGE. The server builds the new definition in a temporary table, which resolves every synonym and
 * every default of its own, and its description of that column is compared with its description of the real one.
 *
 * @param follows the column after which it is put, if the clause gives a position
 */
record Redefinition(Column column, @Nullable String follows, Scope scope) {
    /** The modes that change what a type or an expression means. */
    private static final List<String> MODES = List.of(
            "REAL_AS_FLOAT",
            "ORACLE",
            "MAXDB",
            "PIPES_AS_CONCAT",
            "HIGH_NOT_PRECEDENCE",
            "EMPTY_STRING_IS_NULL",
            "INTERPRET_UTF8_AS_UTF8MB4");

    private static final Set<String> CHOSEN_BY_SESSION = Set.of("utf8", "utf8mb3", "utf8mb4");

    /** Whether it changes no more than the default, the comment and the visibility. */
    boolean keepsStoredValues(StoredTable table) {
        Column stored = table.column(column.name()).orElse(null);
        if (stored == null
                || (follows != null && !table.follows(stored, follows))
                || stored.autoIncrement() != column.autoIncrement()
                || stored.constraint() == Rule.VERSIONING
                || hidesCharacters(stored)
                || !expressions().allMatch(Expression::isDeterministic)) {
            return false;
        }
        Optional<StoredTable> trial = scope.catalog()
                .tryOut(trialDefinition(table, stored), mode())
                .flatMap(description ->
                        StoredTable.read(description, scope.dialect().server()));
        Column built = trial.flatMap(found -> found.column(stored.name())).orElse(null);
        return built != null
                && essence(built).equals(essence(stored))
                && trial.orElseThrow().collation(built).equals(table.collation(stored))
                && keepsNullabilityAndOnUpdate(table, stored, built)
                && sessionAgreesOn(table.collation(stored));
    }

    /** A session can choose which character set utf8 is, and each one's usual collation. The trial has the server's. */
    private boolean sessionAgreesOn(String collation) {
        String statedCollation = stated("COLLATE");
        String characterSet = statedCollation.startsWith("utf8_") ? "utf8" : stated("CHARSET");
        if (!CHOSEN_BY_SESSION.contains(characterSet)) {
            return true;
        }
        boolean usual = statedCollation.isEmpty() && typeOf(column).stream().noneMatch(term -> term.is("BINARY"));
        return scope.session()
                .collationOf(characterSet)
                .map(meant -> usual
                        ? meant.equals(collation)
                        : collation.startsWith(meant.substring(0, meant.indexOf('_') + 1)))
                .orElse(true);
    }

    /** The name that follows the keyword in the column's type, or the empty string. */
    private String stated(String keyword) {
        return typeOf(column).stream()
                .dropWhile(term -> !term.is(keyword))
                .skip(1)
                .filter(term -> !term.is("="))
                .findFirst()
                .map(term -> Scope.fold(term.text()).replaceAll("[`']", ""))
                .orElse("");
    }

    /** The servers may show a question mark for any character that needs four bytes, so two of them look alike. */
    private static boolean hidesCharacters(Column stored) {
        return stored.shape().stream().anyMatch(term -> term.text().contains("?"));
    }

    private Stream<Expression> expressions() {
        return Stream.concat(Stream.ofNullable(column.generation()), Stream.ofNullable(column.check()));
    }

    /** These two depend on the user's session and on the rest of the table, so the trial cannot show them. */
    private boolean keepsNullabilityAndOnUpdate(StoredTable table, Column stored, Column built) {
        boolean required = table.inPrimaryKey(stored)
                || column.nullability() == Nullability.NOT_NULL
                || (built.isTimestamp() && column.isImplicitlyRequired(scope.session()));
        boolean promoted = built.isTimestamp()
                && required
                && column.defaultValue() == null
                && table.firstTimestamp().equals(Optional.of(stored))
                && !scope.session().explicitDefaultsForTimestamp();
        return required == (stored.nullability() == Nullability.NOT_NULL)
                && (column.onUpdate() || promoted) == stored.onUpdate();
    }

    /** The key is for servers that insist on one. An expression also needs the columns that it names. */
    private String trialDefinition(StoredTable table, Column stored) {
        Set<String> mentioned = expressions()
                .flatMap(expression -> expression.terms().stream())
                .filter(Term::isName)
                .map(term -> Scope.fold(term.kind() == Term.Kind.NAME ? term.text() : ObjectName.quote(term.text())))
                .collect(Collectors.toSet());
        List<String> definitions = new ArrayList<>(List.of("`_bdr trial key` TINYINT PRIMARY KEY"));
        for (Column other : table.columns()) {
            String name = ObjectName.quote(other.name());
            if (!other.name().equals(stored.name()) && mentioned.contains(Scope.fold(name))) {
                definitions.add(name + " " + Term.join(typeOf(other)));
            }
        }
        definitions.add(ObjectName.quote(stored.name()) + " " + Term.join(column.shape()));
        var definition = new StringBuilder("(" + String.join(", ", definitions) + ") ENGINE=InnoDB");
        for (String option : List.of(TableOption.CHARACTER_SET, TableOption.COLLATE)) {
            table.option(option).ifPresent(value -> definition.append(" " + option + " " + ObjectName.quote(value)));
        }
        return definition.toString();
    }

    private static List<Term> typeOf(Column column) {
        return column.shape().stream()
                .takeWhile(term -> !term.is("AS") && !term.is("CHECK"))
                .toList();
    }

    private String mode() {
        return Stream.concat(Stream.of("NO_ENGINE_SUBSTITUTION"), MODES.stream().filter(scope.dialect()::hasMode))
                .collect(Collectors.joining(","));
    }

    /**
     * The shape without what the server words differently for equal columns: it names a character set only if the user
     * did, keeps the user's letter case in names, and marks each literal with the character set of its connection.
     */
    private static List<Term> essence(Column described) {
        List<Term> essence = new ArrayList<>();
        int typeLength = typeOf(described).size();
        for (int i = 0; i < described.shape().size(); i++) {
            Term term = described.shape().get(i);
            if (i < typeLength && (term.is("CHARSET") || term.is("COLLATE"))) {
                i++;
            } else if (term.kind() != Term.Kind.INTRODUCER || term.is("_BINARY")) {
                essence.add(term.kind() == Term.Kind.NAME ? new Term(term.kind(), Scope.fold(term.text())) : term);
            }
        }
        return essence;
    }
}
