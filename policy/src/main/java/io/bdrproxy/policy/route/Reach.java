package io.bdrproxy.policy.route;

import io.bdrproxy.policy.ddl.ObjectName;
import io.bdrproxy.policy.ddl.SessionFacts;
import io.bdrproxy.policy.ddl.SystemSchemas;
import io.bdrproxy.policy.ddl.Verdict;
import io.bdrproxy.policy.lex.ServerVersion;
import io.bdrproxy.policy.lex.Sql;
import io.bdrproxy.policy.route.Routines.Definition;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** All the programs that one statement can reach, judged together: one may make the table that another drops. */
final class Reach {
    private static final int MAX_ROUTINES = 1000;
    private static final int MAX_VARIABLES = 64;

    private record Placed(Program program, SessionFacts facts, String place, boolean ofSystem) {}

    private final Judge judge;
    private final SessionView session;
    private final NamedStatements named;
    private final boolean underOtherTimestampRule;
    private final List<Placed> programs = new ArrayList<>();
    private final Set<ObjectName> called = new HashSet<>();
    private final Set<Prepared> executed = new HashSet<>();
    private int followed;

    Reach(Judge judge, SessionView session, NamedStatements named, boolean underOtherTimestampRule) {
        this.underOtherTimestampRule = underOtherTimestampRule;
        this.judge = judge;
        this.session = session;
        this.named = named;
    }

    Reach program(Program program, SessionFacts facts, String place) {
        programs.add(new Placed(program, facts, place, false));
        return this;
    }

    Reach call(Route.Call call, SessionFacts facts) {
        followCall(call.name(), facts);
        return given(List.of(call.arguments()), facts);
    }

    /** Adds the values that the client passes, which may be the text that a routine runs. */
    Reach given(List<Sql> arguments, SessionFacts facts) {
        followAll();
        if (mayRunArgument()) {
            arguments.forEach(passed -> program(new Program(passed), facts, "the CALL's arguments"));
        }
        return this;
    }

    boolean mayRunArgument() {
        return programs.stream().anyMatch(placed -> placed.program().mayRunArgument());
    }

    /** Only MariaDB runs a USE from prepared text. */
    boolean mayChangeSchema() {
        return server().mariaDb()
                && programs.stream()
                        .map(Placed::program)
                        .anyMatch(program -> program.changesSchema()
                                || program.isDynamic()
                                || program.steps.stream().anyMatch(Route.Execute.class::isInstance));
    }

    Verdict event(Route.Event event, SessionFacts facts) {
        String schema =
                Scope.resolve(event.name(), facts).map(ObjectName::schema).orElse(null);
        // The event will run in a session of its own, with none of this one's temporary tables.
        Verdict body = program(new Program(event.body()), new Scope(session, schema, table -> false), "")
                .verdict();
        return body.ddlClass().managed()
                ? Findings.scheduled(body)
                : judge.classifier.classify(event.statement(), facts);
    }

    /** The system schemas' routines switch the binlog off only for tables of their own. */
    Stream<String> logSwitches() {
        return programs.stream()
                .filter(placed -> !placed.ofSystem())
                .map(placed -> placed.program().logSwitches.found());
    }

    Set<ObjectName> routines() {
        return called;
    }

    Set<String> preparedNames() {
        Set<String> names = new HashSet<>();
        programs.forEach(placed -> names.addAll(placed.program().preparedNames));
        return names;
    }

    Verdict verdict() {
        followAll();
        Verdict verdict = isDynamic() ? judgeFragments() : Verdict.NOT_DDL;
        if (called.size() > MAX_ROUTINES) {
            return Findings.tooManyRoutines(MAX_ROUTINES);
        }
        if (programs.stream().anyMatch(placed -> placed.program().changesSchema())
                && programs.stream().anyMatch(placed -> !placed.program().steps.isEmpty())) {
            return Findings.IN_UNKNOWN_SCHEMA;
        }
        boolean timestampRuleInDoubt = underOtherTimestampRule
                || programs.stream().anyMatch(placed -> placed.program().changesTimestampRule());
        Set<ObjectName> madeTemporary = new HashSet<>();
        String changedSetting = "";
        for (Placed placed : programs) {
            placed.program()
                    .temporaryTables
                    .forEach(name -> Scope.resolve(name, placed.facts()).ifPresent(madeTemporary::add));
            changedSetting = changedSetting.isEmpty() ? placed.program().changedSetting() : changedSetting;
        }
        for (Placed placed : programs) {
            for (Route step : placed.program().steps) {
                verdict = verdict.and(Findings.within(
                        judgeStep(step, placed.facts(), madeTemporary, timestampRuleInDoubt), placed.place()));
            }
        }
        return Findings.underSetting(verdict, changedSetting);
    }

    private Verdict judgeStep(
            Route step, SessionFacts facts, Set<ObjectName> madeTemporary, boolean timestampRuleInDoubt) {
        if (step instanceof Route.Event event) {
            return Findings.builtAtRunTime("the event " + String.join(".", event.name()));
        }
        if (!(step instanceof Route.Direct(Sql statement))) {
            return Verdict.NOT_DDL;
        }
        // Which branch runs is unknown, so a name is surely temporary only if it hides no permanent table.
        return judge.classifier.classify(
                statement,
                new Scope(
                        session,
                        facts.schema(),
                        table -> (madeTemporary.contains(table) || facts.isTemporary(table))
                                && !judge.catalog.hasTable(table),
                        timestampRuleInDoubt));
    }

    /** Text that is computed cannot be known. What can be seen is the pieces that it may be computed from. */
    private Verdict judgeFragments() {
        Verdict verdict = Verdict.NOT_DDL;
        for (int i = 0; i < programs.size() && called.size() <= MAX_ROUTINES; i++) {
            Placed placed = programs.get(i);
            List<Sql> texts = new ArrayList<>(placed.program().fragments);
            placed.program().variables.inputs().stream()
                    .limit(MAX_VARIABLES)
                    .forEach(variable -> session.evaluate(variable).ifPresent(texts::add));
            for (Sql text : texts) {
                String words = Fragments.managedDdl(text);
                if (!words.isEmpty()) {
                    verdict = verdict.and(Findings.within(Findings.builtAtRunTime(words), placed.place()));
                } else if (Route.of(text) instanceof Route.Call call) {
                    followCall(call.name(), placed.facts());
                    followAll();
                }
            }
        }
        return verdict;
    }

    private boolean isDynamic() {
        return programs.stream().anyMatch(placed -> placed.program().isDynamic());
    }

    private void followAll() {
        for (; followed < programs.size(); followed++) {
            Placed placed = programs.get(followed);
            for (Route step : placed.program().steps) {
                if (step instanceof Route.Call call) {
                    followCall(call.name(), placed.facts());
                } else if (step instanceof Route.Execute(String name)) {
                    named.find(name).forEach(statement -> followExecute(statement, placed.place()));
                }
            }
        }
    }

    private void followExecute(Prepared statement, String place) {
        if (statement instanceof Prepared.Known(Sql text, String schema) && executed.add(statement)) {
            program(new Program(text), new Scope(session, schema), place);
        }
    }

    private void followCall(List<String> name, SessionFacts facts) {
        Optional<ObjectName> procedure = Scope.resolve(name, facts);
        if (procedure.isPresent() && !isNew(procedure.get())) {
            return;
        }
        Optional<Definition> definition = procedure.flatMap(judge.routines::procedure);
        definition.ifPresent(found -> routine(procedure.orElseThrow(), found));
        if (definition.isEmpty() && mayBeMisread(name)) {
            throw new Routines.UnreadableException("no routine was found by that name; write it in utf8mb4");
        }
        if (name.size() > 1 && server().mariaDb() && definition.isEmpty()) {
            Scope.resolve(name.subList(0, name.size() - 1), facts)
                    .filter(this::isNew)
                    .ifPresent(body -> judge.routines.packageBody(body).ifPresent(found -> routine(body, found)));
        }
    }

    /** Outside ASCII and UTF-8, the JDK's idea of a character set may differ from the server's. */
    private boolean mayBeMisread(List<String> name) {
        return String.join("", name).chars().anyMatch(letter -> letter > 0x7F)
                && !session.dialect().characterSet().java().equals(StandardCharsets.UTF_8);
    }

    private boolean isNew(ObjectName routine) {
        return called.add(routine) && called.size() <= MAX_ROUTINES;
    }

    private void routine(ObjectName name, Definition definition) {
        programs.add(new Placed(
                judge.program(definition, server()),
                new Scope(session, name.schema()),
                "the routine " + name.name(),
                SystemSchemas.contains(name.schema())));
    }

    private ServerVersion server() {
        return session.dialect().server();
    }
}
