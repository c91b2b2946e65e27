package io.bdrproxy.admin.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.LoggerContext;
import ch.qos.logback.classic.spi.Configurator;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.classic.spi.ThrowableProxyUtil;
import ch.qos.logback.core.ConsoleAppender;
import ch.qos.logback.core.LayoutBase;
import ch.qos.logback.core.encoder.LayoutWrappingEncoder;
import ch.qos.logback.core.spi.ContextAwareBase;
import java.io.IOException;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.regex.Pattern;

/** Logs to standard output, one line an event. Public for Logback's service loader; XML would slow the start. */
public final class Logging extends ContextAwareBase implements Configurator {
    static final Pattern CONTROL = Pattern.compile("[\\p{Cc}\\p{Zl}\\p{Zp}]");
    static final DateTimeFormatter TIME =
            DateTimeFormatter.ofPattern("uuuu-MM-dd'T'HH:mm:ss.SSSX").withZone(ZoneOffset.UTC);

    private static final String FORMAT = System.getenv().getOrDefault("BDR_LOG_FORMAT", "");

    /** Logback would swallow a failure, so a command asks before it logs. */
    static void requireKnownFormat() throws IOException {
        if (!FORMAT.matches("(?i)|text|json")) {
            throw new IOException("BDR_LOG_FORMAT must be text or json");
        }
    }

    @Override
    public ExecutionStatus configure(LoggerContext loggers) {
        var encoder = new LayoutWrappingEncoder<ILoggingEvent>();
        encoder.setContext(loggers);
        encoder.setCharset(UTF_8);
        encoder.setLayout(FORMAT.equalsIgnoreCase("json") ? new JsonLine() : new Line());
        encoder.start();
        var console = new ConsoleAppender<ILoggingEvent>();
        console.setContext(loggers);
        console.setEncoder(encoder);
        console.start();
        Logger root = loggers.getLogger(Logger.ROOT_LOGGER_NAME);
        root.addAppender(console);
        // Libraries never follow BDR_LOG_LEVEL: at their finer levels they dump packets, logins included.
        root.setLevel(Level.WARN);
        loggers.getLogger("io.bdrproxy").setLevel(Level.toLevel(System.getenv("BDR_LOG_LEVEL"), Level.INFO));
        // These warn of each SQL error and lost connection, which our own code reports with their meaning.
        loggers.getLogger("org.mariadb.jdbc").setLevel(Level.ERROR);
        loggers.getLogger("com.zaxxer.hikari").setLevel(Level.ERROR);
        return ExecutionStatus.DO_NOT_INVOKE_NEXT_IF_ANY;
    }

    /** Messages quote names that clients chose, so nothing in one may begin a line or steer a terminal. */
    static final class Line extends LayoutBase<ILoggingEvent> {

        @Override
        public String doLayout(ILoggingEvent event) {
            var text = new StringBuilder(TIME.format(event.getInstant()) + " " + event.getLevel() + " ");
            text.append(clean(event.getFormattedMessage())).append('\n');
            if (event.getThrowableProxy() != null) {
                ThrowableProxyUtil.asString(event.getThrowableProxy())
                        .lines()
                        .forEach(line -> text.append("    ").append(clean(line)).append('\n'));
            }
            return text.toString();
        }

        private static String clean(String text) {
            return CONTROL.matcher(String.valueOf(text)).replaceAll(" ");
        }
    }
}
