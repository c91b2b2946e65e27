package io.bdrproxy.admin.page;

import static org.assertj.core.api.Assertions.assertThat;

import io.bdrproxy.cluster.consul.SiteView;
import io.bdrproxy.cluster.service.Address;
import java.util.List;
import org.junit.jupiter.api.Test;

class ServersCardTest {
    private static final SiteView.Server MASTER =
            new SiteView.Server("e1", new Address("10.0.1.1", 3306), 99, true, "master", null, false, "");
    private static final SiteView.Server REPLICA =
            new SiteView.Server("e2", new Address("10.0.1.2", 3306), 20, false, "replica", 3L, true, "It follows e1.");
    private static final SiteView.Server ERRANT = new SiteView.Server(
            "e3",
            new Address("10.0.1.3", 3306),
            10,
            false,
            "kept out",
            null,
            false,
            "It has a transaction that e1 lacks.");

    @Test
    void eachServerIsShownWithTheReasonForTheMaster() {
        var election = new SiteView(List.of(MASTER, REPLICA, ERRANT), "e1 has the highest weight.", "");
        assertThat(ServersCard.elected(election).toString())
                .containsSubsequence(
                        "e1",
                        "state master",
                        "e2",
                        "weight 20 · lag 3 s · acknowledges",
                        "e3",
                        "state stopped",
                        "highest weight");
        assertThat(Alerts.of(election)).singleElement().asString().contains("e3: kept out", "that e1 lacks");
    }

    @Test
    void aMissingMasterOrAFaultOfConsulStandsAtTheTop() {
        assertThat(Alerts.of(new SiteView(List.of(MASTER, REPLICA), "", ""))).isEmpty();
        assertThat(Alerts.of(new SiteView(List.of(REPLICA), "e2 is behind.", "")))
                .singleElement()
                .asString()
                .contains("no master", "e2 is behind");
        assertThat(Alerts.of(new SiteView(List.of(MASTER), "", "<500>")))
                .singleElement()
                .asString()
                .contains("&lt;500&gt;");
    }
}
