package io.bdrproxy.it.fuzz;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import java.io.IOException;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class SeedsTest {
    @ParameterizedTest
    @EnumSource
    void everySeedAndEveryInputThatOnceFailedPasses(Target target) throws IOException {
        List<String> lines = Seeds.lines(target);
        assertThat(lines).isNotEmpty();
        for (String line : lines) {
            assertThatCode(() -> target.run(Seeds.decode(line))).as(line).doesNotThrowAnyException();
        }
    }
}
