package io.bdrproxy.replicator.ddl;

import io.bdrproxy.cluster.catalog.ServerCatalog;
import io.bdrproxy.policy.ddl.Classifier;
import io.bdrproxy.policy.ddl.DdlClass;
import io.bdrproxy.policy.ddl.Offline;
import io.bdrproxy.policy.ddl.Verdict;
import io.bdrproxy.replicator.binlog.LoggedStatement;
import java.util.Optional;
import javax.sql.DataSource;

/** Judges DDL that a routine built at run time, which the source's proxy never saw. */
public final class Rejudge {
    private Rejudge() {}

    /**
     * Why the statement is not replicable, by the target's tables as they are before it.
     *
     * @throws Catalog.UnavailableException if the target cannot be asked
     */
    public static Optional<String> refusal(LoggedStatement statement, DataSource target) {
        var session = new Offline(statement.schema(), statement.settings().explicitDefaultsForTimestamp());
        Verdict verdict =
                new Classifier(new ServerCatalog(target)).classify(Logged.unwrapped(statement.sql()), session);
        return verdict.ddlClass() == DdlClass.NON_REPLICABLE
                ? Optional.of(verdict.clause() + ": " + verdict.reason())
                : Optional.empty();
    }
}
