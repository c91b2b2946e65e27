package io.bdrproxy.admin.cli;

import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.classic.spi.ThrowableProxyUtil;
import ch.qos.logback.core.LayoutBase;
import com.google.gson.JsonObject;

/** An event as one JSON object on a line. */
final class JsonLine extends LayoutBase<ILoggingEvent> {
    @Override
    public String doLayout(ILoggingEvent event) {
        var line = new JsonObject();
        line.addProperty("time", Logging.TIME.format(event.getInstant()));
        line.addProperty("level", event.getLevel().toString());
        line.addProperty("logger", event.getLoggerName());
        line.addProperty("message", event.getFormattedMessage());
        if (event.getThrowableProxy() != null) {
            line.addProperty("exception", ThrowableProxyUtil.asString(event.getThrowableProxy()));
        }
        // JSON allows some control characters as they are, and a terminal would obey them.
        return Logging.CONTROL
                        .matcher(line.toString())
                        .replaceAll(found ->
                                "\\\\u%04x".formatted((int) found.group().charAt(0)))
                + "\n";
    }
}
