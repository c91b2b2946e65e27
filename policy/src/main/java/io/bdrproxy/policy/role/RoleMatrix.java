package io.bdrproxy.policy.role;

import io.bdrproxy.policy.ddl.DdlClass;
import io.bdrproxy.policy.ddl.Verdict;
import java.util.Optional;

/** Decides whether a role runs a statement, and words the refusal. */
public final class RoleMatrix {
    private static final String AT_EVERY_SITE =
            "stop writes to it, ADMIN UNSET BDR ROLE at every site, run the statement at each, and set the roles again";

    private RoleMatrix() {}

    /** Why the statement must not run, or empty if it may. */
    public static Optional<String> refusal(Role role, Verdict verdict, boolean logsToBinlog) {
        if (role == Role.UNSET || !verdict.ddlClass().managed()) {
            return Optional.empty();
        }
        String refuses = "BDR role " + role.label() + " refuses " + verdict.clause() + ": ";
        if (verdict.ddlClass() == DdlClass.NON_REPLICABLE && verdict.coordination() != Verdict.Coordination.REQUESTED) {
            String where = role == Role.SECONDARY ? " at the primary site" : "";
            String instead = verdict.advice().isEmpty() ? "" : verdict.advice() + where + "; or ";
            String everywhere = verdict.canBeCoordinated()
                    ? "SET @bdr_coordinate = 1" + (where.isEmpty() ? " first" : where)
                            + ", which runs it at every site together"
                    : AT_EVERY_SITE;
            return Optional.of(refuses + verdict.reason() + ". Instead, " + instead + everywhere + ".");
        }
        if (role == Role.SECONDARY) {
            return Optional.of(refuses + "a secondary's schema changes are not shipped, so this site would differ from"
                    + " the others. Instead, run it at the primary site.");
        }
        if (!logsToBinlog) {
            return Optional.of(refuses + "this session has sql_log_bin=0, so the change could never be shipped and"
                    + " this site would differ from the others. Instead, SET sql_log_bin=1 first.");
        }
        return Optional.empty();
    }
}
