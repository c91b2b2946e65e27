package io.bdrproxy.it.roles;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.bdrproxy.admin.sandbox.ServerKind;
import io.bdrproxy.cluster.routine.ServerRoutines;
import io.bdrproxy.it.harness.Database;
import io.bdrproxy.it.harness.Driver;
import io.bdrproxy.it.harness.EachKind;
import io.bdrproxy.it.harness.Login;
import io.bdrproxy.policy.ddl.ObjectName;
import io.bdrproxy.policy.route.Routines;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.concurrent.atomic.AtomicInteger;
import org.mariadb.jdbc.MariaDbDataSource;

/** Each attempt to connect costs seconds while the service account is locked out, so calls must not make one. */
class RoutineOutageIT {
    private static final class Service extends MariaDbDataSource {
        private final Thread caller = Thread.currentThread();
        private final AtomicInteger callersAttempts = new AtomicInteger();
        private volatile Login login;

        Service(Login login) {
            this.login = login;
        }

        @Override
        public Connection getConnection() throws SQLException {
            if (Thread.currentThread().equals(caller)) {
                callersAttempts.incrementAndGet();
            }
            return login.connect(Driver.MARIADB);
        }
    }

    @EachKind
    void onlyTheFirstCallWaitsAndTheServerIsAskedAgainOnceItAnswers(ServerKind kind) throws Exception {
        Login direct = Database.shared(kind).newSchema();
        String schema = direct.rows("SELECT DATABASE()").getFirst().getFirst();
        var name = new ObjectName(schema, "job");
        var service = new Service(direct);
        var routines = new ServerRoutines(service);
        direct.execute("CREATE PROCEDURE job() DO 'old'");
        assertThat(routines.procedure(name).orElseThrow().text()).contains("'old'");

        service.login = direct.as("root", "rotated");
        service.callersAttempts.set(0);
        direct.execute("DROP PROCEDURE job", "CREATE PROCEDURE job() DO 'new'");
        for (int call = 0; call < 3; call++) {
            assertThat(routines.procedure(name).orElseThrow().text()).contains("'old'");
        }
        assertThatThrownBy(() -> routines.procedure(new ObjectName(schema, "unseen")))
                .isInstanceOf(Routines.UnreadableException.class);
        assertThat(service.callersAttempts).hasValue(1);

        service.login = direct;
        await().until(() -> routines.procedure(name).orElseThrow().text().contains("'new'"));
    }
}
