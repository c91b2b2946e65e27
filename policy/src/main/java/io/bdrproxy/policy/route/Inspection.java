package io.bdrproxy.policy.route;

import io.bdrproxy.policy.ddl.ObjectName;
import io.bdrproxy.policy.ddl.SessionFacts;
import io.bdrproxy.policy.ddl.Verdict;
import io.bdrproxy.policy.lex.Dialect;
import io.bdrproxy.policy.lex.Sql;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Follows one statement of a client to the DDL that it runs. */
final class Inspection {
    private final Judge judge;
    private final SessionView session;
    private final NamedStatements named;
    private final Set<String> preparedNames = new HashSet<>();
    private final Set<ObjectName> routines = new HashSet<>();
    private final List<Sql> parameterValues = new ArrayList<>();

    /** Servers let no prepared text execute another by name, save from inside a program. */
    private boolean inPreparedText;

    private boolean hasUnseenValues;
    private boolean mayChangeSchema;
    private boolean timestampRuleInDoubt;
    private String logSwitch = "";

    Inspection(Judge judge, SessionView session, NamedStatements named) {
        this.judge = judge;
        this.session = session;
        this.named = named;
    }

    Judgement conclude(Verdict verdict) {
        return new Judgement(verdict, preparedNames, routines, false, mayChangeSchema, logSwitch);
    }

    Verdict bound(Prepared statement, Optional<Sql> values) {
        values.ifPresent(parameterValues::add);
        hasUnseenValues = values.isEmpty();
        return prepared(statement);
    }

    Verdict statement(Route route, SessionFacts facts) {
        return switch (route) {
            case Route.Direct(Sql statement) -> {
                mayChangeSchema |= statement.tokens().at("USE");
                note(LogSwitches.in(statement));
                yield judge.classifier.classify(
                        statement, timestampRuleInDoubt ? Scope.doubtingTimestampRule(facts) : facts);
            }
            case Route.Admin admin -> Verdict.NOT_DDL;
            case Route.Prepare prepare -> Verdict.NOT_DDL;
            case Route.Deallocate deallocate -> Verdict.NOT_DDL;
            case Route.Execute(String name) ->
                inPreparedText
                        ? Verdict.NOT_DDL
                        : named.find(name).stream().map(this::prepared).reduce(Verdict.NOT_DDL, Verdict::and);
            case Route.ExecuteImmediate(Source source) ->
                inPreparedText
                        ? Verdict.NOT_DDL
                        : session.evaluate(source)
                                .map(text -> text(text, facts))
                                .orElse(Verdict.NOT_DDL);
            case Route.Call call -> finish(reach().call(call, facts).given(parameterValues, facts));
            case Route.Block(Sql body) ->
                finish(reach().program(new Program(body), facts, "").given(parameterValues, facts));
            case Route.Event event -> {
                Reach reach = reach();
                Verdict verdict = reach.event(event, facts);
                note(reach);
                yield verdict;
            }
            case Route.Using(Route inner, Sql values) -> {
                parameterValues.add(values);
                yield statement(inner, facts);
            }
            case Route.Overriding overriding -> overriding(overriding, facts);
        };
    }

    /** MySQL parses prepared DDL again when it runs, under the settings of that time; MariaDB keeps the old ones. */
    Verdict prepared(Prepared statement) {
        if (!(statement instanceof Prepared.Known(Sql text, String schema))) {
            mayChangeSchema = true;
            return Findings.OPAQUE;
        }
        var facts = new Scope(session, schema);
        Verdict then = text(text, facts);
        if (readsAlikeInEveryDialect(text)) {
            return then;
        }
        Dialect now = session.dialect().snapshot();
        return now.equals(text.dialect()) ? then : then.and(text(text.in(now), facts));
    }

    private static boolean readsAlikeInEveryDialect(Sql text) {
        for (byte current : text.toBytes()) {
            if (current < 0 || current == '\\' || current == '"' || current == '[') {
                return false;
            }
        }
        // Modes also change what the words of DDL and of blocks mean.
        return text.tokens().at("CALL");
    }

    private Verdict text(Sql text, SessionFacts facts) {
        inPreparedText = true;
        try {
            return statement(Route.of(text), facts);
        } finally {
            inPreparedText = false;
        }
    }

    private Verdict overriding(Route.Overriding route, SessionFacts facts) {
        var settings = new Program(route.settings());
        timestampRuleInDoubt |= settings.changesTimestampRule();
        Verdict verdict = finish(reach().program(settings, facts, "")).and(statement(route.inner(), facts));
        if (settings.variables.assignsAny()) {
            // The variable may be the text that is about to run, and we have read the value that it had before.
            if (route.core() instanceof Route.Prepare prepare) {
                preparedNames.add(prepare.name());
            }
            verdict = verdict.and(Findings.builtAtRunTime("a SET STATEMENT that assigns a user variable"));
        }
        if (route.core() instanceof Route.ExecuteImmediate && settings.changesReading()) {
            verdict = Findings.underSetting(verdict, "sql_mode or the character set");
        }
        return Findings.underSetting(verdict, settings.changedSetting());
    }

    private Reach reach() {
        return new Reach(judge, session, named, timestampRuleInDoubt);
    }

    private Verdict finish(Reach reach) {
        Verdict verdict = reach.verdict().uncoordinated();
        preparedNames.addAll(reach.preparedNames());
        note(reach);
        mayChangeSchema |= reach.mayChangeSchema();
        return hasUnseenValues && reach.mayRunArgument() ? verdict.and(Findings.UNSEEN_VALUE) : verdict;
    }

    private void note(Reach reach) {
        routines.addAll(reach.routines());
        reach.logSwitches().forEach(this::note);
    }

    private void note(String switched) {
        logSwitch = switched.isEmpty() ? logSwitch : switched;
    }
}
