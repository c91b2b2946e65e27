package io.bdrproxy.plugin.kafka;

import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import org.slf4j.ILoggerFactory;
import org.slf4j.IMarkerFactory;
import org.slf4j.Logger;
import org.slf4j.Marker;
import org.slf4j.event.Level;
import org.slf4j.helpers.BasicMarkerFactory;
import org.slf4j.helpers.LegacyAbstractLogger;
import org.slf4j.helpers.MessageFormatter;
import org.slf4j.helpers.NOPMDCAdapter;
import org.slf4j.spi.MDCAdapter;
import org.slf4j.spi.SLF4JServiceProvider;

/** Passes the Kafka client's warnings to the process's log. With a broker down it gives several a second, so most are dropped. */
public final class ClientLog implements SLF4JServiceProvider {
    private static final System.Logger LOG = System.getLogger(ClientLog.class.getName());
    private static final Duration QUIET = Duration.ofMinutes(1);

    private final Map<String, Logger> loggers = new ConcurrentHashMap<>();

    @Override
    public ILoggerFactory getLoggerFactory() {
        return name -> loggers.computeIfAbsent(name, Warnings::new);
    }

    @Override
    public IMarkerFactory getMarkerFactory() {
        return new BasicMarkerFactory();
    }

    @Override
    public MDCAdapter getMDCAdapter() {
        return new NOPMDCAdapter();
    }

    @Override
    public String getRequestedApiVersion() {
        return "2.0";
    }

    @Override
    public void initialize() {}

    /** One line a minute from one class of the client. */
    private static final class Warnings extends LegacyAbstractLogger {
        private long next = System.nanoTime();

        Warnings(String name) {
            this.name = name;
        }

        @Override
        protected synchronized void handleNormalizedLoggingCall(
                Level level, Marker marker, String pattern, Object[] arguments, @Nullable Throwable cause) {
            if (System.nanoTime() - next >= 0) {
                next = System.nanoTime() + QUIET.toNanos();
                LOG.log(
                        System.Logger.Level.WARNING,
                        "Kafka's client: " + MessageFormatter.basicArrayFormat(pattern, arguments)
                                + (cause == null ? "" : " " + cause));
            }
        }

        @Override
        protected String getFullyQualifiedCallerName() {
            return name;
        }

        @Override
        public boolean isTraceEnabled() {
            return false;
        }

        @Override
        public boolean isDebugEnabled() {
            return false;
        }

        @Override
        public boolean isInfoEnabled() {
            return false;
        }

        @Override
        public boolean isWarnEnabled() {
            return true;
        }

        @Override
        public boolean isErrorEnabled() {
            return true;
        }
    }
}
