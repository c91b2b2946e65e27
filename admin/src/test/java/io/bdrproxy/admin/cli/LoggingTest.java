package io.bdrproxy.admin.cli;

import static org.assertj.core.api.Assertions.assertThat;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.spi.LoggingEvent;
import ch.qos.logback.classic.spi.ThrowableProxy;
import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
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

    @Test
    void aJsonLineKeepsAClientsTextAndTheExceptionInsideOneObject() {
        String text = "\"},{\\ $1\n\u001B\u009B\u2028\u00E9";
        var event = new LoggingEvent();
        event.setInstant(Instant.EPOCH);
        event.setLevel(Level.ERROR);
        event.setLoggerName("io.bdrproxy.Some");
        event.setMessage(text);
        event.setThrowableProxy(new ThrowableProxy(new IllegalStateException("broken")));

        String line = new JsonLine().doLayout(event);

        assertThat(line)
                .matches("\\{[^\\p{Cc}\\p{Zl}]*}\n")
                .startsWith(
                        "{\"time\":\"1970-01-01T00:00:00.000Z\",\"level\":\"ERROR\",\"logger\":\"io.bdrproxy.Some\",");
        JsonObject object = JsonParser.parseString(line).getAsJsonObject();
        assertThat(object.get("message").getAsString()).isEqualTo(text);
        assertThat(object.get("exception").getAsString()).contains("IllegalStateException: broken", "LoggingTest");
    }
}
