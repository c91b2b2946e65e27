package io.bdrproxy.admin.sql;

import io.bdrproxy.cluster.dns.Lookup;
import io.bdrproxy.cluster.service.Address;
import io.bdrproxy.cluster.topology.BackendStatus;
import io.bdrproxy.cluster.topology.BackendStatus.Lookups;
import io.bdrproxy.cluster.topology.BackendStatus.Switchover;
import io.bdrproxy.cluster.topology.Handover;
import io.bdrproxy.cluster.topology.Snapshot;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** The one row of {@code ADMIN SHOW BDR BACKEND}. What has not happened yet is the empty string. */
final class BackendRow {
    static final List<String> COLUMNS = List.of(
            "NAME",
            "ADDRESS",
            "STATE",
            "DETAIL",
            "LAST_LOOKUP",
            "LOOKUP_RESULT",
            "FAILED_LOOKUPS",
            "SWITCHOVERS",
            "LAST_SWITCHOVER",
            "PREVIOUS_ADDRESS",
            "REASON",
            "PAUSE_MS",
            "SESSIONS_MOVED",
            "SESSIONS_CLOSED",
            "LEFT_BEHIND");

    private BackendRow() {}

    static List<String> of(BackendStatus status) {
        Snapshot snapshot = status.snapshot();
        Lookups lookups = status.lookups();
        List<String> row = new ArrayList<>(List.of(
                status.name().toString(),
                snapshot.server() == null ? "" : Address.of(snapshot.server()).toString(),
                snapshot.access().name().toLowerCase(Locale.ROOT),
                snapshot.reason(),
                lookups.lastAt() == null ? "" : BdrStatements.TIME.format(lookups.lastAt()),
                switch (lookups.last()) {
                    case null -> "";
                    case Lookup.Found found -> found.toString();
                    case Lookup.Failed(String cause) -> "failed: " + cause;
                },
                Long.toString(lookups.failed()),
                Long.toString(status.switchovers().count())));
        Switchover last = status.switchovers().last();
        if (last != null) {
            Handover handover = last.handover();
            row.addAll(List.of(
                    BdrStatements.TIME.format(last.time()),
                    handover.from().toString(),
                    handover.why(),
                    Long.toString(handover.paused().toMillis()),
                    Long.toString(last.sessionsMoved()),
                    Long.toString(last.sessionsClosed()),
                    handover.describeLeftBehind()));
        }
        while (row.size() < COLUMNS.size()) {
            row.add("");
        }
        return row;
    }
}
