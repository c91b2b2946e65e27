package io.bdrproxy.it.wire;

import static org.assertj.core.api.Assertions.assertThat;

import io.bdrproxy.admin.sandbox.Client;
import io.bdrproxy.admin.sandbox.ServerKind;
import io.bdrproxy.it.harness.Command;
import io.bdrproxy.it.harness.Costly;
import io.bdrproxy.it.harness.Driver;
import io.bdrproxy.it.harness.EachKind;
import io.bdrproxy.it.harness.Login;
import io.bdrproxy.it.harness.Proxy;
import io.bdrproxy.it.harness.Queries;
import io.bdrproxy.it.harness.Result;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.io.TempDir;

@Costly(ServerKind.MYSQL)
class CompressionIT {
    /** Past a frame's size, and hard to compress. */
    private static final String LARGE = randomHex(9 << 20);

    private static String randomHex(int bytes) {
        byte[] random = new byte[bytes];
        new Random(9).nextBytes(random);
        return HexFormat.of().formatHex(random);
    }

    private static Login primaryWithTable(ServerKind kind) throws Exception {
        Login login = Proxy.shared(kind).newSchema();
        login.execute("ADMIN SET BDR ROLE PRIMARY", "CREATE TABLE t (v TEXT)");
        return login;
    }

    @EachKind
    void theShellCompressesAndIsStillRefused(ServerKind kind, @TempDir Path directory) throws Exception {
        Login login = primaryWithTable(kind);
        Path file = Files.writeString(directory.resolve("rows"), (randomHex(50) + "\n").repeat(20_000));
        String load = "LOAD DATA LOCAL INFILE '" + file + "' INTO TABLE t";
        List<String> methods = kind == ServerKind.MYSQL
                ? List.of("--compression-algorithms=zlib", "--compression-algorithms=zstd")
                : List.of("--compress");
        for (String method : methods) {
            Result result = Command.client(Client.shell(kind), login)
                    .arguments(method, "--local-infile", "--max-allowed-packet=1G", "-N", login.schema())
                    .input("DELETE FROM t; SELECT '" + LARGE + "' AS v;\ndelimiter //\nSELECT 1; " + load + "//\n"
                            + "DROP TEMPORARY TABLE IF EXISTS w; " + load
                            + "; SELECT COUNT(*) FROM t//\nDROP TABLE t//")
                    .run();
            assertThat(result.err()).contains("ERROR 8263");
            assertThat(result.out().equals(LARGE + "\n1\n40000\n")).as(method).isTrue();
        }
    }

    @EachKind
    void bothDriversCompressAndAreStillRefused(ServerKind kind) throws Exception {
        Login login = primaryWithTable(kind);
        for (Driver driver : Driver.values()) {
            try (Connection connection = login.connect(driver, "useCompression=true")) {
                assertThat(Queries.value(connection, "SELECT '" + LARGE + "' AS v")
                                .equals(LARGE))
                        .isTrue();
                assertThat(Queries.failure(connection, "DROP TABLE t").getErrorCode())
                        .isEqualTo(8263);
                assertThat(Queries.value(connection, "ADMIN SHOW BDR ROLE")).isEqualTo("primary");
            }
        }
    }
}
