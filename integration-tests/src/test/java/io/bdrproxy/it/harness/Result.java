package io.bdrproxy.it.harness;

import static org.assertj.core.api.Assertions.assertThat;

/** How a program ended, and what it printed. */
public record Result(int exitCode, String out, String err) {
    /** The standard output of a program that must have succeeded. */
    public String success() {
        assertThat(exitCode).as("the exit code, after:%n%s%n%s", out, err).isZero();
        return out;
    }
}
