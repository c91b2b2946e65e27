package io.bdrproxy.it.switchover;

import io.bdrproxy.admin.sandbox.ServerKind;
import io.bdrproxy.it.harness.Login;
import io.bdrproxy.it.harness.ReplicatedPair;
import io.bdrproxy.it.wire.WireClient;
import java.io.IOException;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;

/**
 * An application's schema on a pair, behind a proxy.
 *
 * @param app an account whose sessions can move
 * @param stranger one whose password the proxy lacks
 */
record Shop(ReplicatedPair pair, Watched watched, Login app, Login stranger) implements AutoCloseable {
    static final long FLAGS = WireClient.MULTI_STATEMENTS | WireClient.QUERY_ATTRIBUTES;

    static Shop open(ServerKind kind, String holdTimeout, String... setup) throws SQLException {
        ReplicatedPair pair = ReplicatedPair.fresh(kind);
        Login schema = pair.master().newSchema();
        schema.execute("CREATE TABLE t (id INT AUTO_INCREMENT PRIMARY KEY, tag VARCHAR(60))");
        schema.execute(setup);
        String grant = "ALL ON " + schema.schema() + ".*";
        Login app = pair.master().newUser(grant).in(schema.schema());
        Login stranger = pair.master().newUser(grant).in(schema.schema());
        Watched watched = Watched.start(
                pair,
                pair.proxy()
                        .set("accounts", List.of(Map.of("user", app.user(), "password", app.password())))
                        .set("limits.hold_timeout", holdTimeout));
        return new Shop(pair, watched, app.through(watched.proxy()), stranger.through(watched.proxy()));
    }

    WireClient connect(String... statements) throws IOException {
        WireClient client = WireClient.open(app, FLAGS);
        client.execute(statements);
        return client;
    }

    /** Root's direct login to the server that is being promoted. */
    Login successor() {
        return pair.replica().root().in(app.schema());
    }

    List<String> tagsOnSuccessor() throws SQLException {
        return successor().rows("SELECT tag FROM t").stream()
                .map(List::getFirst)
                .toList();
    }

    void crash() throws SQLException {
        pair.awaitReplica();
        pair.killMaster();
        pair.promote();
        pair.moveName();
    }

    @Override
    public void close() {
        watched.close();
    }
}
