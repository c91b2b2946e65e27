package io.bdrproxy.proxy.hold;

import io.bdrproxy.cluster.coordinate.Held;
import io.bdrproxy.policy.ddl.ObjectName;
import java.util.List;
import java.util.stream.Stream;

/** What is held, in the form in which statements are compared with it. */
final class Names {
    /** What a statement may do to the held tables. */
    enum Use {
        NONE,
        READ,
        WRITE
    }

    private static final class Name {
        final String schema;
        final long[] schemaWords;
        final long[] words;

        Name(ObjectName name) {
            schema = name.schema();
            schemaWords = Signature.wordsOf(schema);
            words = Signature.wordsOf(name.name());
        }
    }

    private final List<Name> tables;
    private final List<Name> routines;

    Names(Held held) {
        tables = Stream.concat(held.fenced().stream(), held.writtenThrough().stream())
                .map(Name::new)
                .toList();
        routines = held.routines().stream().map(Name::new).toList();
    }

    Use useBy(Signature statement) {
        if (!tables.isEmpty() && (statement.mayDoAnything() || anyIn(routines, statement))) {
            return Use.WRITE;
        }
        return !anyIn(tables, statement) ? Use.NONE : statement.writes() ? Use.WRITE : Use.READ;
    }

    private static boolean anyIn(List<Name> names, Signature statement) {
        for (Name name : names) {
            if (statement.hasAll(name.words)
                    && (statement.mayDefaultTo(name.schema) || statement.hasAll(name.schemaWords))) {
                return true;
            }
        }
        return false;
    }
}
