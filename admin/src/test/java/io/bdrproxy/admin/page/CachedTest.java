package io.bdrproxy.admin.page;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.time.Instant;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class CachedTest {
    private final AtomicReference<Instant> now = new AtomicReference<>(Instant.parse("2030-01-01T00:00:00Z"));
    private final AtomicInteger reads = new AtomicInteger();

    @Test
    void aSilentDatabaseIsAskedOnceAndHoldsNoPage() {
        var answer = new CompletableFuture<String>();
        var cached = new Cached<>(() -> reads.incrementAndGet() + answer.get(), Duration.ofSeconds(2), now::get);
        for (int view = 0; view < 100; view++) {
            cached.refresh();
            assertThat(cached.get().problem()).isEqualTo("it has not answered yet");
        }

        answer.complete(" read");
        assertThat(Stream.generate(() -> cached.get().value())
                        .filter(Objects::nonNull)
                        .findFirst())
                .contains("1 read");
        cached.refresh();
        assertThat(cached.get().value()).as("within the interval").isEqualTo("1 read");
        now.updateAndGet(time -> time.plusSeconds(60));
        assertThat(cached.get().value()).as("once it is old").isNull();
    }
}
