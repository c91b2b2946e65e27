package io.bdrproxy.it.harness;

import static org.junit.jupiter.api.Assumptions.abort;

import io.bdrproxy.admin.sandbox.Sandbox;
import io.bdrproxy.admin.sandbox.SandboxConsul;
import io.bdrproxy.admin.sandbox.SandboxException;
import io.bdrproxy.admin.sandbox.ServerKind;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import org.opentest4j.TestAbortedException;

/** What the tests need from this machine. What is missing is skipped and named; with {@code -Dbdr.strict} it fails. */
public final class Needs {
    static final Sandbox SANDBOX = new Sandbox(System.out::println);

    private static final boolean STRICT = Boolean.getBoolean("bdr.strict");
    private static final Set<String> MISSING = ConcurrentHashMap.newKeySet();
    private static final List<ServerKind> KINDS = new CopyOnWriteArrayList<>();
    private static final List<String> REASONS = new ArrayList<>();

    private Needs() {}

    /** The kinds of server that this machine can run: at least one. */
    public static synchronized List<ServerKind> kinds() {
        if (KINDS.isEmpty() && REASONS.isEmpty()) {
            for (ServerKind kind : ServerKind.values()) {
                try {
                    System.out.println("Testing on " + kind + " from " + SANDBOX.prepare(kind));
                    KINDS.add(kind);
                } catch (SandboxException e) {
                    REASONS.add(e.getMessage());
                }
            }
            MISSING.addAll(REASONS);
        }
        if (KINDS.isEmpty() || (STRICT && !REASONS.isEmpty())) {
            String need = STRICT ? "A strict run needs both kinds of server." : "The tests need a database server.";
            throw new AssertionError(need + "\n" + String.join("\n", REASONS));
        }
        return List.copyOf(KINDS);
    }

    /** For a test in which the kind makes no difference: MariaDB if there is one, since it starts faster. */
    public static ServerKind anyKind() {
        return kinds().getLast();
    }

    /** Skips the test unless this kind of server can be had. */
    public static void kind(ServerKind kind) {
        if (!kinds().contains(kind)) {
            abort(kind + " is not to be had");
        }
    }

    /** Starts a Consul of the caller's own, with more settings in HCL, or skips the test. */
    public static SandboxConsul consul(String... settings) {
        try {
            return SANDBOX.startConsul(settings);
        } catch (SandboxException e) {
            throw missing("Consul is not to be had: " + e.getMessage());
        }
    }

    /** What to throw to skip the test. A strict run fails instead. */
    public static TestAbortedException missing(String whatAndHowToGetIt) {
        if (STRICT) {
            throw new AssertionError(whatAndHowToGetIt);
        }
        MISSING.add(whatAndHowToGetIt);
        return new TestAbortedException(whatAndHowToGetIt);
    }

    static void report() {
        if (KINDS.size() == 1) {
            System.out.println("WARNING: only " + KINDS.getFirst() + " was tested.");
        }
        MISSING.forEach(reason -> System.out.println("WARNING: tests were left out. " + reason));
    }
}
