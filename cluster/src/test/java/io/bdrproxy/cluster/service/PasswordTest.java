package io.bdrproxy.cluster.service;

import static java.nio.charset.StandardCharsets.UTF_16;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PasswordTest {
    @TempDir
    private Path directory;

    @ParameterizedTest
    @ValueSource(strings = {"%s", "%s\n", "%s\r\n", "%s\n  \n", "\n%s\n", "\uFEFF%s\r\n"})
    void aFileGivesItsLineHoweverItWasSaved(String layout) throws IOException {
        Path file = Files.writeString(directory.resolve("password"), layout.formatted(" pä$$ #word "));

        assertThat(Password.fromFile(file).read()).isEqualTo(" pä$$ #word ");
    }

    @Test
    void aFileThatCannotBeAPasswordIsRefusedWithoutShowingIt() throws IOException {
        Path file = directory.resolve("password");
        Password password = Password.fromFile(file);

        assertThatIOException().isThrownBy(password::read).withMessageContaining("no such file");
        Files.writeString(file, "\n");
        assertThatIOException().isThrownBy(password::read).withMessageContaining("is empty");
        Files.writeString(file, "[client]\npassword=hunter2\n");
        assertThatIOException()
                .isThrownBy(password::read)
                .withMessageContaining("2 lines")
                .withMessageNotContaining("hunter2");
        Files.writeString(file, "hunter2", UTF_16);
        assertThatIOException().isThrownBy(password::read).withMessageContaining("save it as UTF-8");
        Files.write(file, new byte[(1 << 20) + 1]);
        assertThatIOException().isThrownBy(password::read).withMessageContaining("larger than 1 MB");
    }

    @Test
    void printingTheSettingsShowsNoPassword() {
        var settings = new BackendSettings(new Address("db", 3306), "bdr", Password.of("hunter2"), null);

        assertThat(settings.toString()).contains("bdr").doesNotContain("hunter2");
    }
}
