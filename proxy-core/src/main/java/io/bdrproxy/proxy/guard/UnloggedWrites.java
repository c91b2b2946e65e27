package io.bdrproxy.proxy.guard;

import io.bdrproxy.cluster.link.LinkRow;
import io.bdrproxy.cluster.site.Site;
import io.bdrproxy.cluster.site.SiteException;
import java.util.Optional;

/** Keeps a session of a linked site from writing what no link could carry. */
final class UnloggedWrites {
    private static final String LOG_BIN = "sql_log_bin";

    private UnloggedWrites() {}

    /** @param variable the one that a statement would switch, or the empty string */
    static Optional<String> refusal(String variable, Site site, SessionProbe session) {
        // A dump that began before the site had links ends by putting the old value back.
        if (variable.isEmpty() || (variable.equals(LOG_BIN) && !session.logsToBinlog())) {
            return Optional.empty();
        }
        String refuses = "bdr-proxy refuses this change of " + variable;
        try {
            return site.use(connection -> LinkRow.all(connection, site.name())).stream()
                    .filter(link -> link.positioned() && !link.removed())
                    .findFirst()
                    .map(link -> refuses + ": links carry only the rows that are in the binlog, so " + site.name()
                            + " would differ from " + link.source() + "." + advice(variable));
        } catch (SiteException failure) {
            // With no cause, _bdr is not this site's, as in a copy that is being set up.
            return failure.getCause() == null
                    ? Optional.empty()
                    : Optional.of(
                            refuses + " while it cannot tell whether the site has links. " + failure.getMessage());
        }
    }

    private static String advice(String variable) {
        return variable.equals(LOG_BIN)
                ? " To restore a dump at every site, make it with --set-gtid-purged=OFF. To mend rows at one, run"
                        + " bdr-proxy verify --repair-from. For anything else, connect to the server direct."
                : " Leave it at ROW.";
    }
}
