package io.bdrproxy.replicator.table;

import io.bdrproxy.policy.ddl.ObjectName;
import io.bdrproxy.replicator.value.Doubles;
import io.bdrproxy.replicator.value.Kind;
import io.bdrproxy.replicator.value.Row;
import io.bdrproxy.replicator.value.Type;
import java.util.Set;
import java.util.UUID;

/** One of a table's columns. {@link Kind} says how a {@link Row} holds its values. */
public final class Column {
    /** What the catalogue says besides the type. */
    public enum Trait {
        NULLABLE,
        /** An INSERT may leave it out. */
        OPTIONAL,
        GENERATED,
        /** Generated, and not stored. */
        VIRTUAL,
        /** ON UPDATE CURRENT_TIMESTAMP. */
        SELF_UPDATING,
        ZEROFILL,
        /** MariaDB prints -0 as 0, and stores it only where a FLOAT underflows. */
        HIDES_NEGATIVE_ZERO
    }

    private final int index;
    private final String name;
    private final String quoted;
    private final Type type;
    private final String collation;
    private final Set<Trait> traits;

    Column(int index, String name, Type type, String collation, Set<Trait> traits) {
        this.index = index;
        this.name = name;
        this.quoted = ObjectName.quote(name);
        this.type = type;
        this.collation = collation;
        this.traits = traits;
    }

    /** Its place in the table's rows. */
    public int index() {
        return index;
    }

    public String name() {
        return name;
    }

    public String quoted() {
        return quoted;
    }

    public Type type() {
        return type;
    }

    /** Empty unless it holds text. */
    public String collation() {
        return collation;
    }

    public boolean is(Trait trait) {
        return traits.contains(trait);
    }

    /** The expression that reads its value as a {@link Row} holds it, in a {@code Pipe}'s session. */
    public String select() {
        return switch (type.kind()) {
            case INTEGER -> is(Trait.ZEROFILL) ? "CAST(" + quoted + " AS UNSIGNED)" : quoted;
            case DECIMAL ->
                is(Trait.ZEROFILL)
                        ? "CAST(" + quoted + " AS DECIMAL(" + type.size() + "," + type.scale() + "))"
                        : quoted;
            // Adding zero would lose the sign of -0.
            case FLOAT, DOUBLE ->
                type.kind() == Kind.FLOAT && is(Trait.HIDES_NEGATIVE_ZERO)
                        ? "IF(" + quoted + " = 0 AND ATAN2(" + quoted + ", -1) < 0, '-0', " + quoted + " * 1e0)"
                        : quoted + " * 1e0";
            case YEAR -> type.size() == 2 ? "LPAD(YEAR(" + quoted + "), 4, '0')" : quoted;
            case ENUM, SET -> "CAST(" + quoted + " AS UNSIGNED)";
            case INET4, INET6, UUID -> "CAST(" + quoted + " AS BINARY(" + type.size() + "))";
            default -> quoted;
        };
    }

    /** Whether two rows hold the same here, or one of them does not say. */
    public boolean same(Row a, Row b) {
        byte[] first = a.get(index);
        byte[] second = b.get(index);
        if (a.isAbsent(index) || b.isAbsent(index)) {
            return true;
        }
        if (first == null || second == null) {
            return first == null && second == null;
        }
        return type.same(first, second)
                || (type.kind() == Kind.DOUBLE
                        && is(Trait.HIDES_NEGATIVE_ZERO)
                        && Doubles.parse(first) == Doubles.parse(second));
    }

    @Override
    public String toString() {
        return name;
    }
}
