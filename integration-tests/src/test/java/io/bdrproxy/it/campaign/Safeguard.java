package io.bdrproxy.it.campaign;

import static net.bytebuddy.matcher.ElementMatchers.named;
import static org.assertj.core.api.Assertions.assertThat;

import io.bdrproxy.it.harness.Command;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.stream.Stream;
import net.bytebuddy.ByteBuddy;
import net.bytebuddy.description.type.TypeDescription;
import net.bytebuddy.dynamic.ClassFileLocator;
import net.bytebuddy.implementation.Implementation;
import net.bytebuddy.implementation.MethodCall;
import net.bytebuddy.implementation.StubMethod;
import net.bytebuddy.pool.TypePool;

/** A method that keeps a promise. The product has no switch for it, so it is taken out of a copy of the program. */
enum Safeguard {
    ROLE_MATRIX("policy", "policy.role.RoleMatrix", "refusal"),
    RECORD_OF_LOSERS("replicator", "replicator.apply.Conflict", "record"),
    HOLDING_BACK("cluster", "cluster.topology.Shipping", "await");

    private final String module;
    private final String type;
    private final String method;

    Safeguard(String module, String type, String method) {
        this.module = module;
        this.type = "io.bdrproxy." + type;
        this.method = method;
    }

    /** Returns the copy. */
    Path removeFrom(Path home, Path directory) throws IOException, NoSuchMethodException {
        Path copy = directory.resolve("bdr-proxy");
        Command.of("cp", "-R", home.toString(), copy.toString()).run().success();
        Path jar;
        try (Stream<Path> files = Files.list(copy.resolve("lib"))) {
            jar = files.filter(file -> file.getFileName().toString().startsWith(module + "-"))
                    .findFirst()
                    .orElseThrow();
        }
        Implementation nothing = switch (this) {
            case ROLE_MATRIX -> MethodCall.invoke(Optional.class.getMethod("empty"));
            case RECORD_OF_LOSERS, HOLDING_BACK -> StubMethod.INSTANCE;
        };
        TypeDescription original =
                TypePool.Default.ofSystemLoader().describe(type).resolve();
        assertThat(original.getDeclaredMethods().filter(named(method))).hasSize(1);
        new ByteBuddy()
                .redefine(original, ClassFileLocator.ForClassLoader.ofSystemLoader())
                .method(named(method))
                .intercept(nothing)
                .make()
                .inject(jar.toFile());
        return copy;
    }
}
