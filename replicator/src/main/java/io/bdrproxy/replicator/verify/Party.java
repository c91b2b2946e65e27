package io.bdrproxy.replicator.verify;

import io.bdrproxy.cluster.server.Account;
import io.bdrproxy.cluster.server.Server;
import io.bdrproxy.cluster.service.ServiceLogin;
import io.bdrproxy.replicator.Failures;
import io.bdrproxy.replicator.Stop;
import io.bdrproxy.replicator.table.Tables;
import io.bdrproxy.replicator.write.Pipe;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Future;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;

/** A site under comparison: one connection for the comparing thread, and a few that work beside it. */
final class Party implements AutoCloseable {
    private static final int LONGEST_CHUNK_BYTES = 64 << 20;

    /** A login costs a new process as much as several chunks do, so a short comparison does with one worker. */
    private static final Duration BETWEEN_WORKERS = Duration.ofSeconds(1);

    @FunctionalInterface
    interface Work<T> {
        T on(Pipe pipe) throws SQLException, Stop;
    }

    private final Member member;
    private final ServiceLogin login;
    private final Pipe pipe;
    private final Server server;
    private final Account account;
    private final Tables tables;
    private final ThreadPoolExecutor workers;
    private final long opened = System.nanoTime();
    private final Queue<Pipe> idle = new ConcurrentLinkedQueue<>();

    Party(Member member, int connections) throws SQLException {
        this.member = member;
        login = ServiceLogin.watched(member.settings(), member.server());
        pipe = connect();
        try {
            server = new Server(pipe.connection());
            account = Account.of(server);
        } catch (SQLException failure) {
            pipe.close();
            throw failure;
        }
        tables = new Tables(pipe, user());
        workers = new ThreadPoolExecutor(
                1,
                connections,
                0,
                TimeUnit.SECONDS,
                new LinkedBlockingQueue<>(),
                Thread.ofPlatform().daemon().factory());
    }

    /** Each read is a transaction of its own, so that no snapshot or metadata lock outlasts it. */
    private Pipe connect() throws SQLException {
        var own = new Pipe(logIn());
        own.ask("SET SESSION autocommit = 1, wait_timeout = 604800, group_concat_max_len = " + chunkBytes(own));
        return own;
    }

    /** On a busy machine, a JVM's first login can take longer than the limit, since it loads the classes for TLS. */
    private Connection logIn() throws SQLException {
        try {
            return login.getConnection();
        } catch (SQLException failure) {
            if (!Failures.isOutage(failure)) {
                throw failure;
            }
            return login.getConnection();
        }
    }

    private static int chunkBytes(Pipe pipe) {
        return Math.min(LONGEST_CHUNK_BYTES, pipe.longestPacket());
    }

    /** Where GROUP_CONCAT would cut its result short. */
    int chunkBytes() {
        return chunkBytes(pipe);
    }

    String site() {
        return member.site();
    }

    Member member() {
        return member;
    }

    String user() {
        return member.settings().user();
    }

    ServiceLogin login() {
        return login;
    }

    Pipe pipe() {
        return pipe;
    }

    Connection connection() {
        return pipe.connection();
    }

    Server server() {
        return server;
    }

    Account account() {
        return account;
    }

    Tables tables() {
        return tables;
    }

    boolean foldsNames() {
        return !server.variable("lower_case_table_names").equals("0");
    }

    <T> Future<T> submit(Work<T> work) {
        long due = 1 + (System.nanoTime() - opened) / BETWEEN_WORKERS.toNanos();
        if (!workers.getQueue().isEmpty()) {
            workers.setCorePoolSize((int) Math.min(due, workers.getMaximumPoolSize()));
        }
        return workers.submit(() -> {
            Pipe own = idle.poll();
            own = own == null ? connect() : own;
            try {
                return work.on(own);
            } finally {
                if (!own.connection().isClosed()) {
                    idle.add(own);
                }
            }
        });
    }

    /** Starts the work at each site. */
    static <T> List<Future<T>> submit(List<Party> sites, Function<Party, Work<T>> work) {
        return sites.stream().map(site -> site.submit(work.apply(site))).toList();
    }

    static <T> List<T> await(List<Future<T>> work) throws SQLException, Stop {
        List<T> results = new ArrayList<>();
        for (Future<T> each : work) {
            results.add(Failures.await(each));
        }
        return results;
    }

    @Override
    public void close() {
        workers.shutdownNow();
        idle.add(pipe);
        for (Pipe open : idle) {
            try {
                open.close();
            } catch (SQLException alreadyBroken) {
                // The socket is closed either way.
            }
        }
    }

    @Override
    public String toString() {
        return site();
    }
}
