package io.bdrproxy.it.links;

import static org.assertj.core.api.Assertions.assertThat;

import io.bdrproxy.admin.sandbox.ServerKind;
import io.bdrproxy.it.harness.EachKind;
import io.bdrproxy.it.harness.Mesh;
import java.sql.SQLException;

/** MySQL makes the same string of two doubles whose digits do not fit 22 characters. */
class NearDoublesIT {
    private static final String ONE = "-1.2345678901234567e-15";
    private static final String OTHER = "-1.234567890123457e-15";

    @EachKind
    void withNoKeyTheLastDigitTellsRowsApart(ServerKind kind) throws SQLException {
        Mesh mesh = Mesh.shared(kind);
        String schema = mesh.newSchema(
                "CREATE TABLE t (x DOUBLE, v INT)",
                "INSERT INTO t VALUES (%1$s, 0), (%2$s, 0), (%2$s, 5), (%1$s, 5)".formatted(ONE, OTHER));
        mesh.east()
                .in(schema)
                .execute("UPDATE t SET v = 1 WHERE v = 0 AND x = " + OTHER, "DELETE FROM t WHERE v = 5 AND x = " + ONE);
        mesh.awaitCaughtUp();
        assertThat(mesh.west().in(schema).value("SELECT GROUP_CONCAT(v, ':', x = " + ONE + " ORDER BY v) FROM t"))
                .isEqualTo("0:1,1:0,5:0");
    }
}
