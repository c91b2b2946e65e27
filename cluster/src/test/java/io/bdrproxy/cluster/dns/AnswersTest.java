package io.bdrproxy.cluster.dns;

import static org.assertj.core.api.Assertions.assertThat;

import io.bdrproxy.cluster.dns.Answers.Standing;
import io.netty.util.NetUtil;
import java.net.InetAddress;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AnswersTest {
    private static final List<InetAddress> ALL = Stream.of("10.0.0.9", "10.0.0.10", "192.168.0.1", "2001:db8::1")
            .map(NetUtil::createInetAddressFromIpAddressString)
            .toList();
    private static final InetAddress OURS = ALL.getFirst();

    private final Random random = new Random(19);

    /** One letter a poll: o names our address, x does not, and f fails. */
    @ParameterizedTest
    @CsvSource({
        "f, NAMED",
        "oooo, NAMED",
        "ooox, DOUBTFUL",
        "ooxo, NAMED",
        "ooxfff, DOUBTFUL",
        "ooxx, LEFT",
        "oxfx, LEFT",
        "oxxf, LEFT",
        "oxox, FLAPPING",
        "xoxo, FLAPPING",
        "oxxo, FLAPPING",
        "xxoo, NAMED",
        "xooox, DOUBTFUL"
    })
    void readsTheLastPolls(String polls, Standing expected) {
        Answers answers = Answers.NONE;
        for (int i = 0; i < polls.length(); i++) {
            answers = answers.after(polls.charAt(i) == 'f' ? new Lookup.Failed("") : some(polls.charAt(i) == 'o'), i);
        }
        assertThat(answers.standing(OURS)).isEqualTo(expected);
    }

    @Test
    void anAddressHasLeftExactlyWhenTwoAnswersInARowLackIt() {
        Answers answers = Answers.NONE;
        int run = 0;
        for (int poll = 0; poll < 20_000; poll++) {
            if (random.nextInt(4) == 0) {
                assertThat(answers.after(new Lookup.Failed("time-out"), poll)).isEqualTo(answers);
                continue;
            }
            boolean named = random.nextBoolean();
            run = named ? 0 : run + 1;
            answers = answers.after(some(named), poll);
            assertThat(answers.standing(OURS) == Standing.LEFT).isEqualTo(run >= 2);
            assertThat(answers.insteadOf(OURS)).doesNotContain(OURS);
        }
        assertThat(answers.latest()).hasSizeLessThan(100);
    }

    @Test
    void theOrderOfTheRecordsMeansNothing() {
        for (int round = 0; round < 50; round++) {
            List<InetAddress> records = new ArrayList<>(ALL);
            records.add(OURS);
            Collections.shuffle(records, random);
            assertThat(new Lookup.Found(records, Duration.ZERO).addresses()).isEqualTo(ALL);
        }
    }

    private Lookup some(boolean withOurs) {
        List<InetAddress> records = new ArrayList<>(ALL.subList(1, ALL.size()));
        Collections.shuffle(records, random);
        records.subList(random.nextInt(withOurs ? 0 : 1, records.size()), records.size())
                .clear();
        if (withOurs) {
            records.add(random.nextInt(records.size() + 1), OURS);
        }
        return new Lookup.Found(records, Duration.ofSeconds(random.nextInt(300)));
    }
}
