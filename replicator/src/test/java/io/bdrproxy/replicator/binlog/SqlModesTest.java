package io.bdrproxy.replicator.binlog;

import static org.assertj.core.api.Assertions.assertThat;

import io.bdrproxy.policy.lex.ServerVersion;
import org.junit.jupiter.api.Test;

class SqlModesTest {
    @Test
    void theSameBitIsAnotherModeOnEachKindOfServer() {
        var mySql = new ServerVersion(false, 90600);
        var mariaDb = new ServerVersion(true, 101119);
        assertThat(SqlModes.names(1L << 33, mySql, mySql)).isEqualTo("INTERPRET_UTF8_AS_UTF8MB4");
        assertThat(SqlModes.names(1L << 33, mariaDb, mariaDb)).isEqualTo("SIMULTANEOUS_ASSIGNMENT");
    }
}
