package io.bdrproxy.it.fuzz;

import io.bdrproxy.policy.ddl.ObjectName;
import io.bdrproxy.policy.ddl.Offline;
import io.bdrproxy.policy.ddl.Verdict;
import io.bdrproxy.policy.lex.CharacterSet;
import io.bdrproxy.policy.lex.Dialect;
import io.bdrproxy.policy.lex.ServerVersion;
import io.bdrproxy.policy.lex.Sql;
import io.bdrproxy.policy.route.Judge;
import io.bdrproxy.policy.route.NamedStatements;
import io.bdrproxy.policy.route.Route;
import io.bdrproxy.policy.route.Routines;
import io.bdrproxy.policy.route.SessionView;
import io.bdrproxy.policy.route.Source;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** A session with no server behind it. Every variable holds DDL, and there are no routines. */
public record Session(Dialect dialect) implements SessionView {
    public static final List<ServerVersion> SERVERS = Stream.of("8.4.2", "10.11.19-MariaDB", "8.0.33", "11.8.3-MariaDB")
            .map(ServerVersion::parse)
            .toList();
    private static final List<String> MODES =
            List.of("", "NO_BACKSLASH_ESCAPES", "ANSI_QUOTES", "ANSI_QUOTES,ORACLE", "ANSI_QUOTES,MSSQL");
    private static final List<String> CHARACTER_SETS =
            List.of("utf8mb4", "latin1", "gbk", "sjis", "gb18030", "cp866", "hp8");

    private static final Offline CATALOG = new Offline("shop");
    private static final Judge JUDGE = new Judge(CATALOG, new NoRoutines());

    /** Takes three bytes. */
    public static Session chosenBy(Input input) {
        return new Session(new Dialect.Fixed(
                input.pick(SERVERS), input.pick(MODES), new CharacterSet(input.pick(CHARACTER_SETS))));
    }

    Sql read(byte[] text) {
        return new Sql(text, 0, text.length, dialect);
    }

    Verdict judge(Sql statement) {
        return JUDGE.judge(Route.of(statement), this).verdict();
    }

    @Override
    public Optional<Sql> evaluate(Source source) {
        return Optional.of(Sql.of(source.literal().orElse("DROP TABLE t"), dialect));
    }

    @Override
    public NamedStatements namedStatements() {
        return new NamedStatements();
    }

    @Override
    public String schema() {
        return CATALOG.defaultSchema();
    }

    @Override
    public String defaultEngine() {
        return "InnoDB";
    }

    @Override
    public boolean explicitDefaultsForTimestamp() {
        return true;
    }

    @Override
    public boolean isTemporary(ObjectName table) {
        return table.name().equals("scratch");
    }

    private static final class NoRoutines implements Routines {
        @Override
        public Optional<Definition> procedure(ObjectName name) {
            return Optional.empty();
        }

        @Override
        public Optional<Definition> packageBody(ObjectName name) {
            return Optional.empty();
        }
    }
}
