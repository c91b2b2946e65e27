package io.bdrproxy.policy.route;

import io.bdrproxy.policy.ddl.ObjectName;
import io.bdrproxy.policy.ddl.Verdict;
import java.util.Set;

/**
 * The most restricted thing that a statement may do.
 *
 * @param preparedNames the statements that a routine or block may leave prepared in the session
 * @param routines those that it may call
 * @param routineUnread whether the verdict only says that a routine's body could not be read
 * @param mayChangeSchema whether the session may be left with another default schema
 * @param logSwitch the variable by which it may keep rows out of the binlog, or the empty string
 */
public record Judgement(
        Verdict verdict,
        Set<String> preparedNames,
        Set<ObjectName> routines,
        boolean routineUnread,
        boolean mayChangeSchema,
        String logSwitch) {}
