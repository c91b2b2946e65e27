package io.bdrproxy.admin.demo;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RehearsalTest {
    /** A query that has changed would end it early, and only make the commands start more slowly. */
    @Test
    void theCommandsGetToTheirEnds(@TempDir Path directory) throws IOException {
        PrintStream out = System.out;
        try {
            assertThat(Rehearsal.commands(directory)).contains("1 refused", "1 row at east, west, with 0 undecided");
        } finally {
            System.setOut(out);
        }
    }
}
