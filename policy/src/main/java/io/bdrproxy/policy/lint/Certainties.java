package io.bdrproxy.policy.lint;

import io.bdrproxy.policy.ddl.Classifier;
import io.bdrproxy.policy.ddl.DeclaredCatalog;
import io.bdrproxy.policy.ddl.Offline;
import io.bdrproxy.policy.ddl.SessionFacts;
import io.bdrproxy.policy.ddl.Subject;
import io.bdrproxy.policy.ddl.Verdict;
import io.bdrproxy.policy.lex.Sql;
import io.bdrproxy.policy.route.Judge;
import java.util.Objects;
import java.util.Optional;

/**
 * Classifies without the refusals that rest on an unknown table. A judge gives one verdict for all that a statement
 * reaches, so such a refusal could hide a certain one.
 */
final class Certainties implements Judge.Classification {
    private final DeclaredCatalog catalog;
    private final Classifier classifier;

    Certainties(DeclaredCatalog catalog) {
        this.catalog = catalog;
        this.classifier = new Classifier(catalog);
    }

    @Override
    public Verdict classify(Sql statement, SessionFacts facts) {
        return certain(statement, facts)
                .orElseGet(() ->
                        Clauses.of(statement, Subject.of(statement, Objects.requireNonNullElse(facts.schema(), "")))
                                .stream()
                                .flatMap(clause -> certain(clause.alone(), facts).stream())
                                .reduce(Verdict.NOT_DDL, Verdict::and));
    }

    private Optional<Verdict> certain(Sql statement, SessionFacts facts) {
        Verdict verdict = classifier.classify(statement, facts);
        boolean unknownTable = catalog.takeDoubt().orElse(null) instanceof DeclaredCatalog.UnknownTable;
        return unknownTable && Offline.restsOnTheTable(verdict) ? Optional.empty() : Optional.of(verdict);
    }
}
