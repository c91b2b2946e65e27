package io.bdrproxy.proxy.session;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * How many clients a proxy takes.
 *
 * @param cause what sets the number, in the operator's terms
 */
public record ConnectionLimit(int clients, String cause) {
    private static final Logger LOG = LoggerFactory.getLogger(ConnectionLimit.class);
    private static final Pattern OPEN_FILES = Pattern.compile("Max open files +(\\d+)");
    /** For the JVM's files, the endpoints' connections, the service account, links, and sessions that are moving. */
    private static final int RESERVED = 400;

    /** The setting, unless the clients would leave the process no descriptor with which to follow the master. */
    public static ConnectionLimit of(int setting) {
        long descriptors = descriptors();
        long fit = (descriptors - Math.min(RESERVED, descriptors / 2)) / 2;
        if (setting <= fit) {
            return new ConnectionLimit(setting, "limits.max_connections");
        }
        var limit = new ConnectionLimit((int) fit, "it may open " + descriptors + " files; raise ulimit -n");
        LOG.info("Taking at most {}, and not limits.max_connections", limit);
        return limit;
    }

    private static long descriptors() {
        try {
            Matcher line = OPEN_FILES.matcher(Files.readString(Path.of("/proc/self/limits")));
            return line.find() ? Long.parseLong(line.group(1)) : Long.MAX_VALUE;
        } catch (IOException notLinux) {
            return Long.MAX_VALUE;
        }
    }

    @Override
    public String toString() {
        return clients + " clients (" + cause + ")";
    }
}
