package io.bdrproxy.cluster.consul;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.bdrproxy.cluster.election.History;
import io.bdrproxy.cluster.election.Mandate;
import io.bdrproxy.cluster.election.Report;
import io.bdrproxy.cluster.service.Address;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** Neighbouring releases read each other's keys, so these texts may only gain fields. */
class StoredTest {
    private static final String MANDATE = """
            {"format":1,"term":7,"phase":"LEAVING","agent":"e1",\
            "master":{"name":"e1","address":{"host":"db1","port":3306},"origin":"1"},"alone":false,\
            "replicas":{"e2":{"host":"db2","port":3307}},"floor":"0-1-5,0-2-3","successor":"e2","reason":"e1's turn ended"}""";
    private static final String REPORT = """
            {"format":1,"term":7,"automatic":true,"state":"KEPT_OUT","witness":true,"acknowledging":false,\
            "readiness":"CAUGHT_UP","lagSeconds":2,"detail":"why"}""";

    @Test
    void aMandateIsWrittenAndReadAsPinned() throws IOException {
        var mandate = new Mandate(
                7,
                Mandate.Phase.LEAVING,
                "e1",
                new Mandate.Master("e1", new Address("db1", 3306), "1"),
                false,
                Map.of("e2", new Address("db2", 3307)),
                History.parse("0-1-5,0-2-3"),
                "e2",
                "e1's turn ended");
        assertThat(Stored.write(mandate)).isEqualTo(MANDATE);
        assertThat(Stored.mandate("key", MANDATE)).isEqualTo(mandate);
        assertThat(Stored.mandate("key", Stored.write(Mandate.NONE))).isEqualTo(Mandate.NONE);
    }

    @Test
    void aReportIsWrittenAndReadAsPinned() throws IOException {
        var report = new Report(7, true, Report.State.KEPT_OUT, true, false, Report.Readiness.CAUGHT_UP, 2L, "why");
        assertThat(Stored.write(report)).isEqualTo(REPORT);
        assertThat(Stored.report("key", REPORT)).isEqualTo(report);
        assertThat(Stored.report("key", REPORT.replace("\"lagSeconds\":2", "\"added\":2"))
                        .lagSeconds())
                .isNull();
    }

    @Test
    void theNamesOfStatesArePinned() {
        assertThat(Arrays.toString(Mandate.Phase.values())).isEqualTo("[ELECTING, ACTIVE, LEAVING, VACANT]");
        assertThat(Arrays.toString(Report.State.values())).isEqualTo("[MASTER, REPLICA, WAITING, KEPT_OUT, DOWN]");
        assertThat(Arrays.toString(Report.Readiness.values())).isEqualTo("[UNFIT, BEHIND, CAUGHT_UP, DUE]");
    }

    @Test
    void aNewerFormatIsRefused() {
        assertThatThrownBy(() -> Stored.mandate("key", MANDATE.replace("\"format\":1", "\"format\":2")))
                .hasMessage("key has format 2, which needs a newer bdr-proxy");
        assertThatThrownBy(() -> Stored.report("key", REPORT.replace("\"format\":1", "\"format\":2")))
                .hasMessage("key has format 2, which needs a newer bdr-proxy");
    }

    @Test
    void whatNoAgentWroteIsRefused() {
        for (String text : List.of(
                "", "[]", "{}", "{\"format\":1}", MANDATE.replace("LEAVING", "OTHER"), MANDATE.replace("0-1-5", "x"))) {
            assertThatThrownBy(() -> Stored.mandate("key", text))
                    .isInstanceOf(IOException.class)
                    .hasMessageContaining("key was not written by an agent");
        }
    }
}
