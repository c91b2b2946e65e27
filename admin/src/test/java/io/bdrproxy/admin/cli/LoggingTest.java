package io.bdrproxy.admin.cli;

import static org.assertj.core.api.Assertions.assertThat;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.spi.LoggingEvent;
import java.time.Instant;
import org.junit.jupiter.api.Test;

class LoggingTest {
    @Test
    void aClientsTextCannotBeginALine() {
        var event = new LoggingEvent();
        event.setInstant(Instant.EPOCH);
        event.setLevel(Level.WARN);
        event.setMessage("refused {}");
        event.setArgumentArray(new Object[] {"a\nERROR forged\u001B[2J"});

        assertThat(new Logging.Line().doLayout(event))
                .isEqualTo("1970-01-01T00:00:00.000Z WARN refused a ERROR forged [2J\n");
    }
}
