package io.bdrproxy.plugins.rewrite;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** An ALTER TABLE that redefines a column. */
record Alteration(String schema, String table, List<Clause> clauses) {
    /** Empty if it is any other statement. */
    static Optional<Alteration> read(Words statement, String defaultSchema) throws Unsafe {
        Words start = statement.past("ALTER", "ONLINE", "IGNORE");
        if (!statement.is(0, "ALTER") || !start.is(0, "TABLE")) {
            return Optional.empty();
        }
        Words named = start.past("TABLE", "IF", "EXISTS");
        boolean qualified = named.is(1, ".");
        Words rest = named.from(qualified ? 3 : 1).past("NOWAIT");
        List<Words> parts = rest.from(rest.is(0, "WAIT") ? 2 : 0).split();
        if (parts.stream().noneMatch(part -> part.is(0, "MODIFY", "CHANGE"))) {
            return Optional.empty();
        }
        Unsafe.when(
                statement.hasConditional(),
                "the statement has a /*! comment, which one server may run and another not");
        List<Clause> clauses = new ArrayList<>();
        for (Words part : parts) {
            if (!part.is(0, "ALGORITHM", "LOCK") || part.from(1).past("=").size() != 1) {
                clauses.add(Clause.read(part));
            }
        }
        return Optional.of(
                new Alteration(qualified ? named.name(0) : defaultSchema, named.name(qualified ? 2 : 0), clauses));
    }

    <T extends Clause> List<T> all(Class<T> kind) {
        return clauses.stream().filter(kind::isInstance).map(kind::cast).toList();
    }
}
