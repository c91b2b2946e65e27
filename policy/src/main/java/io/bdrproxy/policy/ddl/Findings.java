package io.bdrproxy.policy.ddl;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/** What the clauses of one ALTER TABLE add up to. Questions for the catalogue wait until they could matter. */
final class Findings {
    private record Question(Predicate<StoredTable> test, Verdict ifTrue, Verdict otherwise) {}

    private final List<Question> questions = new ArrayList<>();
    private Verdict known = Verdict.NOT_DDL;
    private Verdict onOtherTables = Verdict.NOT_DDL;

    void add(Verdict verdict) {
        known = known.and(verdict);
    }

    /** A clause that depends on the table as it is. A table that does not exist fails every test. */
    void ask(Predicate<StoredTable> test, Verdict ifTrue, Verdict otherwise) {
        questions.add(new Question(test, ifTrue, otherwise));
    }

    /** A clause that involves a second table, and so can be managed when the altered table is not. */
    void add(Verdict verdict, ObjectName other, Scope scope) {
        add(verdict);
        onOtherTables = onOtherTables.and(scope.inSchema(other.schema(), verdict));
    }

    Verdict conclude(ObjectName table, Scope scope) {
        Verdict worst =
                questions.isEmpty() ? known : known.and(questions.getFirst().otherwise());
        if (!worst.ddlClass().managed()) {
            return worst;
        }
        if (scope.isSystem(table.schema()) && !onOtherTables.ddlClass().managed()) {
            return Rule.SYSTEM_SCHEMA.on(worst.clause());
        }
        if (scope.isTemporary(table)) {
            return Rule.TEMPORARY_TABLE.on(worst.clause());
        }
        return questions.stream().noneMatch(question -> couldWorsen(known, question))
                ? known
                : answer(scope.stored(table));
    }

    private Verdict answer(Optional<StoredTable> table) {
        Verdict verdict = known;
        for (Question question : questions) {
            if (couldWorsen(verdict, question)) {
                verdict =
                        verdict.and(table.filter(question.test()).isEmpty() ? question.otherwise() : question.ifTrue());
            }
        }
        return verdict;
    }

    private static boolean couldWorsen(Verdict verdict, Question question) {
        return !verdict.and(question.otherwise()).equals(verdict);
    }
}
