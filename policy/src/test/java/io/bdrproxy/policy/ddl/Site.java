package io.bdrproxy.policy.ddl;

import io.bdrproxy.policy.lex.CharacterSet;
import io.bdrproxy.policy.lex.Dialect;
import io.bdrproxy.policy.lex.ServerVersion;
import io.bdrproxy.policy.lex.Sql;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * A session in the schema {@code shop} that has a temporary table {@code scratch}, on a server where every other table
 * is the same InnoDB table. It records what it is asked. Only a real server can compare columns, so this one declines.
 */
final class Site implements Catalog, SessionFacts, Dialect {
    static final ServerVersion MYSQL = new ServerVersion(false, 80402);
    static final ServerVersion MARIADB = new ServerVersion(true, 101119);

    final List<String> questions = new ArrayList<>();
    final List<String> trials = new ArrayList<>();
    String schema = "shop";
    boolean ignoresLetterCase;
    private final ServerVersion server;

    Site(ServerVersion server) {
        this.server = server;
    }

    Verdict classify(String sql) {
        byte[] bytes = sql.getBytes(CharacterSet.UTF8MB4.java());
        return new Classifier(this).classify(new Sql(bytes, 0, bytes.length, this), this);
    }

    private <T> T answer(String question, T answer) {
        questions.add(question);
        return answer;
    }

    @Override
    public boolean hasTable(ObjectName table) {
        return describe(table).isPresent();
    }

    @Override
    public Optional<Description> describe(ObjectName table) {
        String statement = """
                CREATE TABLE `t` (
                  `id` bigint NOT NULL,
                  `age` int DEFAULT NULL,
                  PRIMARY KEY (`id`),
                  UNIQUE KEY `uq_email` (`age`)
                ) ENGINE=InnoDB DEFAULT CHARSET=latin1""";
        boolean exists = !List.of("absent", "v_names").contains(table.name());
        return answer("describe", exists ? Optional.of(new Description(statement, Map.of())) : Optional.empty());
    }

    @Override
    public Optional<Description> tryOut(String definition, String sqlMode) {
        trials.add(definition);
        return answer("tryOut", Optional.empty());
    }

    @Override
    public boolean ignoresLetterCase() {
        return answer("ignoresLetterCase", ignoresLetterCase);
    }

    @Override
    public boolean hasLoadableFunction(String name) {
        return answer("hasLoadableFunction", name.equals("median"));
    }

    @Override
    public String schema() {
        return answer("schema", schema);
    }

    @Override
    public String defaultEngine() {
        return answer("defaultEngine", "InnoDB");
    }

    @Override
    public boolean explicitDefaultsForTimestamp() {
        return answer("explicitDefaultsForTimestamp", true);
    }

    @Override
    public boolean isTemporary(ObjectName table) {
        return answer("isTemporary", table.equals(new ObjectName("shop", "scratch")));
    }

    @Override
    public ServerVersion server() {
        return server;
    }

    @Override
    public String sqlMode() {
        return answer("sqlMode", "");
    }

    @Override
    public CharacterSet characterSet() {
        return answer("characterSet", CharacterSet.UTF8MB4);
    }
}
