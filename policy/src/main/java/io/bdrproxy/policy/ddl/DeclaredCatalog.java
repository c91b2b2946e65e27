package io.bdrproxy.policy.ddl;

import static java.util.Objects.requireNonNull;

import io.bdrproxy.policy.lex.CharacterSet;
import io.bdrproxy.policy.lex.Dialect;
import io.bdrproxy.policy.lex.ServerVersion;
import io.bdrproxy.policy.lex.Sql;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Answers the classifier from declarations, and notes where only a server could. It serves one thread. */
public final class DeclaredCatalog implements Catalog {
    private final DeclaredTables tables;
    private final ServerVersion server;
    private @Nullable DeclaredTable described;
    private @Nullable Doubt doubt;

    /** Why the last answers may not be a server's. */
    public sealed interface Doubt {}

    /** It was answered that the table does not exist. */
    public record UnknownTable(ObjectName table, boolean declared) implements Doubt {}

    /** It was answered that the column stays as it is. */
    public record UnknownColumn(String column) implements Doubt {}

    public DeclaredCatalog(DeclaredTables tables, ServerVersion server) {
        this.tables = tables;
        this.server = server;
    }

    /** The doubt that has arisen since the last call. */
    public Optional<Doubt> takeDoubt() {
        Optional<Doubt> taken = Optional.ofNullable(doubt);
        doubt = null;
        return taken;
    }

    @Override
    public boolean hasTable(ObjectName table) {
        return tables.find(table).isPresent();
    }

    @Override
    public Optional<Description> describe(ObjectName table) {
        described = tables.find(table).filter(found -> found.followed).orElse(null);
        if (described == null) {
            doubt = new UnknownTable(table, hasTable(table));
            return Optional.empty();
        }
        return Optional.of(described.describe());
    }

    /** The definition's last column redefines one of the table just described, which is the answer if they are alike. */
    @Override
    public Optional<Description> tryOut(String definition, String sqlMode) {
        DeclaredTable table = requireNonNull(described);
        Sql text = Sql.of(definition, new Dialect.Fixed(server, sqlMode, CharacterSet.UTF8MB4));
        var trial = new DeclaredTable(table.engine, table.collation);
        new TableEditor(trial, new Cursor(text), new Offline("").scope(text)).create();
        if (!trial.followed) {
            return Optional.empty();
        }
        DeclaredColumn column = trial.columns.getLast();
        DeclaredColumn.Likeness likeness =
                table.column(column.name()).map(column::compare).orElse(DeclaredColumn.Likeness.DIFFERENT);
        if (likeness == DeclaredColumn.Likeness.UNKNOWN && doubt == null) {
            doubt = new UnknownColumn(column.name());
        }
        return likeness == DeclaredColumn.Likeness.DIFFERENT ? Optional.empty() : Optional.of(table.describe());
    }

    @Override
    public boolean describesDefaults() {
        return false;
    }

    @Override
    public boolean ignoresLetterCase() {
        return false;
    }

    @Override
    public boolean hasLoadableFunction(String name) {
        return false;
    }
}
