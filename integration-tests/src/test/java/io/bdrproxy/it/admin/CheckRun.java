package io.bdrproxy.it.admin;

import static org.assertj.core.api.Assertions.assertThat;

import io.bdrproxy.it.harness.Command;
import io.bdrproxy.it.harness.ProxyConfiguration;
import io.bdrproxy.it.harness.Result;
import java.nio.file.Path;
import java.util.List;

/** One run of {@code bdr-proxy check}. */
record CheckRun(Result result) {
    static CheckRun of(ProxyConfiguration configuration, Path directory) {
        return new CheckRun(Command.bdrProxy(
                        "check", "--config", configuration.writeTo(directory).toString())
                .run());
    }

    String output() {
        return result.out() + result.err();
    }

    /** The lines that report a problem, after making sure that the exit code agrees with them. */
    List<String> problems() {
        List<String> problems = result.out()
                .lines()
                .filter(line -> line.startsWith("problem: "))
                .toList();
        assertThat(result.exitCode()).as(output()).isEqualTo(problems.isEmpty() ? 0 : 1);
        return problems;
    }

    /** The SQL that it tells the operator to run. */
    String[] sql() {
        return result.out()
                .lines()
                .filter(line -> line.startsWith("    "))
                .map(String::strip)
                .toArray(String[]::new);
    }
}
