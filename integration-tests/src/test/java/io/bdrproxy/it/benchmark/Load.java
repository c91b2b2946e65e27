package io.bdrproxy.it.benchmark;

import io.bdrproxy.it.harness.Login;
import java.nio.file.Path;

/** Work that clients repeat until they are stopped. */
sealed interface Load permits Sysbench, JdbcLoad {
    int ROWS = 100_000;

    /** An account that cannot log in without TLS, so that a load cannot quietly go without. */
    String TLS_USER = "encrypted";

    /** Closing it stops the clients, and fails if any of them had failed. */
    interface Clients extends AutoCloseable {
        @Override
        void close();
    }

    String name();

    /** Returns once the clients have logged in. */
    Clients start(Login login, Path directory) throws Exception;
}
