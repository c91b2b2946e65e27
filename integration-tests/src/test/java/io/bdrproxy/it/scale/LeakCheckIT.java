package io.bdrproxy.it.scale;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.bdrproxy.it.harness.Mesh;
import io.bdrproxy.it.harness.MeshSite;
import io.bdrproxy.it.harness.Needs;
import io.bdrproxy.it.harness.PluginJar;
import io.bdrproxy.it.verify.VerifyRun;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The soak's checks can fail. */
@Tag("campaign")
class LeakCheckIT {
    @Test
    void everyKindOfLeakIsNoticed(@TempDir Path directory) throws Exception {
        Path jar = PluginJar.write(directory.resolve("leaking.jar"), LeakingPlugin.class, Map.of());
        try (Mesh mesh = Mesh.of(Needs.anyKind(), 2)
                .processes(process -> process.environment("BDR_JAVA_OPTS", Footprint.JAVA_OPTIONS))
                .link("east", "west", "plugins", List.of(Map.of("name", "leaking", "jar", jar.toString())))
                .start()) {
            MeshSite west = mesh.west();
            var trend = new Trend();
            for (int round = 0; round < Trend.FEWEST_SAMPLES; round++) {
                mesh.newSchema("CREATE TABLE t (id INT)");
                west.direct()
                        .execute("INSERT INTO _bdr.link_version SELECT 'gone', CONCAT(" + round
                                + ", n), REPEAT('x', 2e6)" + " FROM " + VerifyRun.numbers(3));
                trend.add(Footprint.of(west.proxy()).gauges());
                trend.add(History.measure(west));
            }
            assertThat(trend.rising()).as("%s", trend).containsExactly(Gauge.values());

            west.proxy().stop();
            History.fill(west.database(), "unpruned");
            History.measure(west);
            west.direct().execute("UPDATE _bdr.stamp SET opened_at = '2020-01-01'");
            assertThatThrownBy(() -> History.measure(west)).hasMessageContaining("stamps");
        }
    }
}
