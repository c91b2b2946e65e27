package io.bdrproxy.cluster.consul;

import static org.assertj.core.api.Assertions.assertThat;

import io.bdrproxy.cluster.election.ClusterDocument;
import io.bdrproxy.cluster.election.History;
import io.bdrproxy.cluster.election.Mandate;
import io.bdrproxy.cluster.election.Report;
import io.bdrproxy.cluster.election.Roster;
import io.bdrproxy.cluster.service.Address;
import java.time.Duration;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class SiteViewTest {
    private static final Listing NO_KEYS = new Listing(0, Map.of());

    private static Address address(String name) {
        return new Address(name, 3306);
    }

    private static Report replica(boolean acknowledging) {
        return new Report(1, true, Report.State.REPLICA, true, acknowledging, Report.Readiness.CAUGHT_UP, 0L, "");
    }

    @Test
    void aReplicaIsShownToAcknowledgeOnlyOnceItIsOnRecordAndHasBegun() {
        var roster = new Roster(Stream.of("master", "begun", "joining", "agentless", "unrecorded")
                .map(name -> new Roster.Member(name, address(name), 0, Duration.ZERO, false))
                .toList());
        var mandate = new Mandate(
                1,
                Mandate.Phase.ACTIVE,
                "master",
                new Mandate.Master("master", address("master"), "1"),
                false,
                Map.of("begun", address("begun"), "joining", address("joining"), "agentless", address("agentless")),
                History.parse(""),
                "",
                "");
        var records = new SiteRecords(
                NO_KEYS,
                mandate,
                "session",
                Map.of("begun", replica(true), "joining", replica(false), "unrecorded", replica(true)));
        var document = new Document(NO_KEYS, new ClusterDocument(Map.of("east", roster)), "");

        assertThat(SiteView.of("east", records, "", document).servers())
                .filteredOn(SiteView.Server::acknowledges)
                .extracting(SiteView.Server::name)
                .containsExactlyInAnyOrder("begun", "agentless");
    }
}
