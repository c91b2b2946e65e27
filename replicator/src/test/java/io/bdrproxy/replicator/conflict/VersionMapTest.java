package io.bdrproxy.replicator.conflict;

import static org.assertj.core.api.Assertions.assertThat;

import io.bdrproxy.replicator.fold.Version;
import io.bdrproxy.replicator.table.RowKey;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class VersionMapTest {
    @TempDir
    Path scratch;

    @Test
    void holdsWhatAHashMapWouldAfterMovingToFiles() {
        var random = new Random(7);
        List<RowKey> keys = Stream.generate(() -> new RowKey(random.nextLong(), random.nextLong()))
                .limit(200_000)
                .toList();
        Map<RowKey, Version> expected = new HashMap<>();
        try (var map = new VersionMap(scratch)) {
            for (int i = 0; i < 400_000; i++) {
                RowKey key = keys.get(random.nextInt(keys.size()));
                var version = new Version(1 + random.nextInt(50), random.nextBoolean() ? "east" : "west");
                map.put(key, version, false);
                expected.merge(key, version, (one, other) -> Collections.max(List.of(one, other)));
            }
            assertThat(map.bytes()).isGreaterThan(8 << 20);
            assertThat(keys)
                    .allMatch(key -> Objects.equals(
                            map.get(key), expected.containsKey(key) ? new Latest(expected.get(key), 0) : null));
            assertThat(scratch).isEmptyDirectory();
        }
    }

    @Test
    void staysSmallWhileOldVersionsAreAcknowledged() {
        var random = new Random(8);
        try (var map = new VersionMap(scratch)) {
            var unseen = new RowKey(1, 1);
            map.put(unseen, new Version(1, "north"), true);
            for (long clock = 1; clock < 300_000; clock++) {
                long acknowledged = clock - 1000;
                map.mayForget(version -> version.site().equals("east") && version.clock() <= acknowledged);
                map.put(new RowKey(random.nextLong(), random.nextLong()), new Version(clock, "east"), false);
            }
            assertThat(map.bytes()).isLessThan(1 << 20);
            assertThat(map.get(unseen)).isEqualTo(new Latest(new Version(1, "north"), 1));
        }
    }

    @Test
    void aRowThatOneTransactionDeletedAndInsertedIsNotNew() {
        try (var map = new VersionMap(scratch)) {
            var key = new RowKey(1, 2);
            map.put(key, new Version(5, "east"), false);
            map.put(key, new Version(5, "east"), true);
            assertThat(map.get(key).insertedAt()).isZero();
            map.put(key, new Version(6, "east"), true);
            map.put(key, new Version(7, "east"), false);
            assertThat(map.get(key).insertedAt()).isEqualTo(6);
        }
    }

    @Test
    void aListIsReadAsItWasWritten() throws Exception {
        List<List<Object>> written = IntStream.range(0, 500)
                .mapToObj(i -> List.<Object>of(
                        new RowKey(i, -i), new Version(i / 3 + 1, i % 7 < 5 ? "east" : "w".repeat(64)), i % 2 == 0))
                .toList();
        var list = new VersionList();
        written.forEach(entry -> list.accept((RowKey) entry.get(0), (Version) entry.get(1), (Boolean) entry.get(2)));
        List<List<Object>> read = new ArrayList<>();
        VersionList.read(list.take(), (key, version, inserts) -> read.add(List.of(key, version, inserts)));
        assertThat(read).isEqualTo(written);
    }
}
