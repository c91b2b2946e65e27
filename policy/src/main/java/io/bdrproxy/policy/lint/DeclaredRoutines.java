package io.bdrproxy.policy.lint;

import io.bdrproxy.policy.ddl.ObjectName;
import io.bdrproxy.policy.ddl.Subject;
import io.bdrproxy.policy.ddl.SystemSchemas;
import io.bdrproxy.policy.lex.Sql;
import io.bdrproxy.policy.lex.Tokens;
import io.bdrproxy.policy.route.Routines;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/** The routines that statements have defined, and a note of those that the judge has asked for. */
final class DeclaredRoutines implements Routines {
    private final Map<ObjectName, Definition> procedures = new HashMap<>();
    private final Map<ObjectName, Definition> packages = new HashMap<>();
    private final List<Definition> reached = new ArrayList<>();
    private final List<ObjectName> missing = new ArrayList<>();

    void apply(Subject subject, Sql statement) {
        boolean isPackage = subject.type().equals("PACKAGE");
        if (subject.objects().isEmpty()) {
            return;
        }
        ObjectName name = key(subject.objects().getFirst());
        Map<ObjectName, Definition> routines = isPackage ? packages : procedures;
        if (subject.type().equals(Subject.DATABASE) && subject.verb().equals("DROP")) {
            procedures.keySet().removeIf(routine -> routine.schema().equals(name.schema()));
            packages.keySet().removeIf(routine -> routine.schema().equals(name.schema()));
        } else if (isPackage || subject.type().equals("PROCEDURE")) {
            if (subject.verb().equals("DROP")) {
                routines.remove(name);
            } else if (subject.verb().equals("CREATE") && !(routines.containsKey(name) && yields(statement, subject))) {
                routines.put(
                        name,
                        new Definition(statement.text(), statement.dialect().sqlMode()));
            }
        }
    }

    /** Whether the head of the statement says IF NOT EXISTS. */
    private static boolean yields(Sql statement, Subject subject) {
        Tokens head = statement.upTo(subject.rest().start()).tokens();
        while (!head.atEnd() && !head.at("IF", "NOT", "EXISTS")) {
            head.next();
        }
        return !head.atEnd();
    }

    void forgetQuestions() {
        reached.clear();
        missing.clear();
    }

    List<Definition> reached() {
        return reached;
    }

    Optional<ObjectName> firstMissing() {
        return missing.stream().findFirst();
    }

    @Override
    public Optional<Definition> procedure(ObjectName name) {
        Optional<Definition> found = Optional.ofNullable(procedures.get(key(name)));
        found.ifPresent(reached::add);
        if (found.isEmpty() && !SystemSchemas.contains(name.schema())) {
            missing.add(name);
        }
        return found;
    }

    /** The judge asks for a package after it has missed a procedure of the same two-part name. */
    @Override
    public Optional<Definition> packageBody(ObjectName name) {
        Optional<Definition> found = Optional.ofNullable(packages.get(key(name)));
        found.ifPresent(definition -> {
            reached.add(definition);
            missing.removeIf(procedure -> procedure.schema().equals(name.name()));
        });
        return found;
    }

    private static ObjectName key(ObjectName name) {
        return new ObjectName(name.schema(), name.name().toLowerCase(Locale.ROOT));
    }
}
