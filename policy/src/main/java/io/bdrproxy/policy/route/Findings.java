package io.bdrproxy.policy.route;

import io.bdrproxy.policy.ddl.DdlClass;
import io.bdrproxy.policy.ddl.Verdict;

/** The verdicts that come from the way to the DDL, and not from the DDL itself. */
final class Findings {
    private static final int CAUSE_CHARACTERS = 150;

    static final Verdict OPAQUE = refused(
            "EXECUTE",
            "the statement may be DDL, and its text could not be seen when it was prepared",
            "PREPARE it again from a plain literal or variable");

    static final Verdict IN_UNKNOWN_SCHEMA = refused(
            "USE in a routine or block",
            "which tables and routines its other statements mean cannot be judged",
            "write each name with its schema");

    static final Verdict UNSEEN_VALUE = refused(
            "a parameter sent as long data or in an unknown form",
            "the routine may run it as SQL, and it could not be seen",
            "bind it as a plain string");

    private Findings() {}

    static Verdict unreadable(String what, String cause) {
        return refused(
                what,
                "it could not be judged (" + cause.substring(0, Math.min(cause.length(), CAUSE_CHARACTERS)) + ")",
                "mend what bdr-proxy check finds and try again");
    }

    static Verdict builtAtRunTime(String words) {
        return refused(
                words,
                "the statement is put together at run time, so what it changes here and not elsewhere cannot be judged",
                "send the DDL itself, or PREPARE it from a variable outside the routine");
    }

    static Verdict underSetting(Verdict verdict, String setting) {
        return (verdict.ddlClass() != DdlClass.REPLICABLE && !verdict.canBeCoordinated()) || setting.isEmpty()
                ? verdict
                : refused(
                        verdict.clause(),
                        "it runs with " + setting + " changed, so it may not reach other sites as it ran here",
                        "leave " + setting + " alone");
    }

    static Verdict scheduled(Verdict body) {
        return refused(
                body.clause() + " in an event",
                "an event's DDL runs later at this site alone, and is never shipped",
                "schedule it outside the database, through the proxy");
    }

    static Verdict tooManyRoutines(int limit) {
        return refused("this CALL", "it reaches more than " + limit + " routines, too many to judge", "");
    }

    static Verdict within(Verdict verdict, String place) {
        return place.isEmpty() || verdict.ddlClass() == DdlClass.NOT_DDL
                ? verdict
                : new Verdict(
                        verdict.ddlClass(), verdict.clause() + " in " + place, verdict.reason(), verdict.advice());
    }

    private static Verdict refused(String clause, String reason, String advice) {
        return new Verdict(DdlClass.NON_REPLICABLE, clause, reason, advice);
    }
}
