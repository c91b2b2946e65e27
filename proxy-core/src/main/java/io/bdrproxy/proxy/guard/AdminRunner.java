package io.bdrproxy.proxy.guard;

import io.bdrproxy.cluster.service.Grants;
import io.bdrproxy.policy.ddl.ObjectName;
import io.bdrproxy.policy.ddl.Verdict;
import io.bdrproxy.policy.lex.Sql;
import io.bdrproxy.protocol.message.ResultWriter;
import io.bdrproxy.proxy.conversation.ServerError;
import io.bdrproxy.proxy.leg.ClientError;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Runs ADMIN statements for those whom the database itself would let administer it. */
final class AdminRunner implements AdminStatements.Caller {
    private final GuardServices services;
    private final SessionProbe session;

    AdminRunner(GuardServices services, SessionProbe session) {
        this.services = services;
        this.session = session;
    }

    Reply run(Sql statement, boolean binary) {
        try {
            AdminStatements.Command command = services.admin().parse(statement);
            if (!Grants.parse(session.grants()).mayAdminister()) {
                return session.error(ClientError.NEEDS_PRIVILEGE.saying("Access denied; you need (at least one of) the"
                        + " SUPER, SYSTEM_VARIABLES_ADMIN or CREATE USER privilege(s) for this operation"));
            }
            List<? extends List<? extends @Nullable String>> rows = command.run(this);
            ResultWriter writer = session.resultWriter();
            return new Reply(
                    command.columns().isEmpty()
                            ? List.of(writer.ok())
                            : writer.result(command.columns(), rows, binary));
        } catch (AdminStatements.Failure e) {
            return failure(e);
        }
    }

    /** A query with the same columns. The server prepares that, and so gives out the id and keeps its books. */
    String standIn(Sql statement) {
        try {
            List<String> columns = services.admin().parse(statement).columns();
            return columns.isEmpty()
                    ? "DO 0"
                    : columns.stream()
                            .map(column -> "USER() AS " + ObjectName.quote(column))
                            .collect(Collectors.joining(", ", "SELECT ", ""));
        } catch (AdminStatements.Failure e) {
            throw new ServerError(failure(e).packets().getLast());
        }
    }

    private Reply failure(AdminStatements.Failure failure) {
        ClientError error = failure.isSyntax() ? ClientError.ADMIN_SYNTAX : ClientError.FAILED;
        return session.error(error.saying(String.valueOf(failure.getMessage())));
    }

    @Override
    public Verdict classify(Sql statement) {
        Verdict verdict = services.judge().explain(statement, session);
        return verdict.canBeCoordinated() && session.coordinates() ? verdict.requested() : verdict;
    }

    @Override
    public boolean logsToBinlog() {
        return session.logsToBinlog();
    }

    @Override
    public String user() {
        return session.user();
    }
}
