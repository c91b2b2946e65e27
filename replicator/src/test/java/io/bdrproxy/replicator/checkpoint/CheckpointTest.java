package io.bdrproxy.replicator.checkpoint;

import static org.assertj.core.api.Assertions.assertThat;

import io.bdrproxy.cluster.coordinate.Hold;
import io.bdrproxy.cluster.gtid.GtidPosition;
import io.bdrproxy.cluster.link.LinkRow;
import io.bdrproxy.replicator.fold.OpenStamp;
import io.bdrproxy.replicator.fold.Progress;
import io.bdrproxy.replicator.fold.SiteState;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class CheckpointTest {
    /** What sites have stored must open in every later release. */
    @Test
    void theStoredFormDoesNotChange() {
        var stamp = new OpenStamp(
                4, "east", 0, "primary", "replicable", 12, "root@%", "shop", "CREATE VIEW v AS SELECT '<'");
        var source = new SiteState(
                GtidPosition.parse("0-1-9"),
                30,
                "primary",
                Map.of("west", new Progress(1, 2, 3, 4)),
                List.of(stamp),
                new SiteState.Imported(2, 8),
                new Hold.Seen("ab", Hold.Step.FENCED, ""));
        SiteState early = SiteState.at(GtidPosition.parse("0-1-5"));
        var checkpoint = new Checkpoint(
                source,
                early,
                29,
                new Checkpoint.Witness(GtidPosition.parse("0-1-8"), "0-1-9", 28),
                new Checkpoint.Local(early, 7, List.of(6L), new Checkpoint.Founding(GtidPosition.EMPTY, 5)),
                new Checkpoint.Intent("0-1-10", 1, 2),
                new Untold(early, early.position(), Map.of("0-1-7", new Untold.Outcome("AQ==", List.of("DO 1")))));
        String stored = """
                {"source":{"position":"0-1-9","clock":30,"role":"primary","peers":{"west":{"incarnation":1,"clock":2,"applied":3,"defined":4}},\
                "stamps":[{"id":4,"origin":"east","originClock":0,"role":"primary","ddlClass":"replicable","threadId":12,\
                "user":"root@%","schema":"shop","statement":"CREATE VIEW v AS SELECT '<'"}],"imported":{"serverId":2,"untilMicros":8},\
                "hold":{"token":"ab","step":"FENCED","note":""}},\
                "resume":{"position":"0-1-5","clock":0,"role":"","peers":{},"stamps":[]},"applied":29,\
                "witness":{"before":"0-1-8","gtid":"0-1-9","committedMicros":28},\
                "local":{"anchor":{"position":"0-1-5","clock":0,"role":"","peers":{},"stamps":[]},"pairedWith":7,"matched":[6],\
                "founding":{"position":"","epochSecond":5}},"intent":{"gtid":"0-1-10","done":1,"stamp":2},\
                "untold":{"from":{"position":"0-1-5","clock":0,"role":"","peers":{},"stamps":[]},"told":"0-1-5",\
                "exceptions":{"0-1-7":{"leftOut":"AQ==","replacedBy":["DO 1"]}}}}""";
        assertThat(checkpoint.toJson()).isEqualTo(stored);
        LinkRow row = LinkRow.of(column -> switch (column) {
            case "checkpoint" -> stored;
            case "state" -> "running";
            case "order_kind" -> "";
            default -> "0";
        });
        assertThat(Checkpoint.of(row)).isEqualTo(checkpoint);
    }
}
