package io.bdrproxy.policy.lint;

import static java.util.Objects.requireNonNull;

import io.bdrproxy.policy.ddl.DdlClass;
import io.bdrproxy.policy.ddl.DeclaredCatalog;
import io.bdrproxy.policy.ddl.DeclaredTables;
import io.bdrproxy.policy.ddl.Offline;
import io.bdrproxy.policy.ddl.Subject;
import io.bdrproxy.policy.ddl.Verdict;
import io.bdrproxy.policy.lex.Dialect;
import io.bdrproxy.policy.lex.ServerVersion;
import io.bdrproxy.policy.lex.Sql;
import io.bdrproxy.policy.route.Judge;
import io.bdrproxy.policy.route.Judgement;
import io.bdrproxy.policy.route.Prepared;
import io.bdrproxy.policy.route.Route;
import io.bdrproxy.policy.route.Source;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * Takes statements in order, as a proxy on a primary would. Each is then taken to have run, refused or not, since its
 * author will find a way to the same schema.
 */
public final class DryRun {
    private static final Pattern BETWEEN_NAMES = Pattern.compile("[^\\w$\\P{ASCII}]+");

    private final ServerVersion server;
    private final Placeholders placeholders;
    private final DeclaredTables tables = new DeclaredTables();
    private final DeclaredRoutines routines = new DeclaredRoutines();
    private final DeclaredCatalog catalog;
    private final Judge judge;
    private final Judge certainJudge;

    /** Every text that each prepared statement may have. */
    private final Map<String, List<Prepared.Known>> prepared = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

    private final Set<Finding> findings = new LinkedHashSet<>();
    private ScriptSession session;
    private Conclusions conclusions;

    public DryRun(ServerVersion server, Placeholders placeholders) {
        this.server = server;
        this.placeholders = placeholders;
        this.catalog = new DeclaredCatalog(tables, server);
        this.judge = new Judge(catalog, routines);
        this.certainJudge = new Judge(catalog, routines, new Certainties(catalog));
        this.session = new ScriptSession(server, tables);
        this.conclusions = new Conclusions(session, placeholders);
    }

    /** Tables and routines stay. */
    public void newSession() {
        tables.endSession();
        prepared.clear();
        session = new ScriptSession(server, tables);
        conclusions = new Conclusions(session, placeholders);
    }

    /** How the next statement will be read. */
    public Dialect dialect() {
        return session.dialect();
    }

    /** Takes one statement. */
    public List<Finding> run(Sql statement) {
        findings.clear();
        Route route = Route.of(statement);
        int offset = statement.tokens().peek().start();
        switch (route.core()) {
            case Route.Prepare(String name, Source source) -> {
                prepared.put(
                        name,
                        session.texts(source).stream()
                                .map(text -> new Prepared.Known(text, session.schema()))
                                .toList());
                session.evaluate(source)
                        .ifPresent(text ->
                                session.namedStatements().put(name, new Prepared.Known(text, session.schema())));
            }
            case Route.Deallocate(String name) -> {
                prepared.remove(name);
                session.namedStatements().remove(name);
            }
            case Route.Execute(String name) -> execute(route, name, offset);
            case Route.ExecuteImmediate(Source source) ->
                session.texts(source)
                        .forEach(text -> session.choosing(source, text, () -> indirect(route, text, offset)));
            case Route.Direct(Sql text) when route instanceof Route.Direct -> direct(text, offset);
            case Route.Direct(Sql text) -> indirect(route, text, offset);
            default -> indirect(route, statement, offset);
        }
        return findings.stream()
                .sorted(Comparator.comparingInt(Finding::offset))
                .toList();
    }

    private void execute(Route route, String name, int offset) {
        List<Prepared.Known> texts = prepared.get(name);
        if (texts == null) {
            findings.add(conclusions.unknownValue(offset, "EXECUTE " + name, Placeholders.COMPUTED));
            return;
        }
        String schema = session.schema();
        for (Prepared.Known known : texts) {
            session.namedStatements().put(name, known);
            session.use(requireNonNull(known.schema()));
            indirect(route, known.text(), offset);
            if (!known.text().tokens().at("USE")) {
                session.use(schema);
            }
        }
    }

    private void direct(Sql statement, int offset) {
        Verdict verdict = verdict(new Route.Direct(statement));
        Optional<DeclaredCatalog.Doubt> doubt = catalog.takeDoubt();
        if (verdict.ddlClass() == DdlClass.NON_REPLICABLE || doubt.isPresent()) {
            for (Clauses.Clause clause : Clauses.of(statement, Subject.of(statement, session.schema()))) {
                Verdict alone = verdict(new Route.Direct(clause.alone()));
                conclusions
                        .of(alone, catalog.takeDoubt(), clause.written().start(), clause.written())
                        .ifPresent(findings::add);
            }
            // Clauses that are safe alone may not be so together.
            Sql atFault = Clauses.atFault(statement, verdict);
            conclusions
                    .of(verdict, doubt, atFault.start(), atFault)
                    .filter(this::isNews)
                    .ifPresent(findings::add);
        }
        finish(verdict, statement, offset);
    }

    private boolean isNews(Finding whole) {
        return findings.isEmpty()
                || (whole.kind() == Finding.Kind.REFUSED
                        && findings.stream()
                                .noneMatch(part -> part.kind() == whole.kind()
                                        && part.clause().equals(whole.clause())));
    }

    /** @param text the statement that the route comes to run */
    private void indirect(Route route, Sql text, int offset) {
        routines.forgetQuestions();
        Judgement judgement = judge.judge(route, session);
        Verdict verdict = judgement.verdict();
        Optional<Finding> finding = conclusions.of(verdict, catalog.takeDoubt(), offset, text);
        finding.map(found -> found.kind() == Finding.Kind.UNDECIDED
                        ? certainRefusal(route, text, offset).orElse(found)
                        : found)
                .ifPresent(findings::add);
        if (finding.isEmpty()) {
            routines.firstMissing().ifPresent(name -> findings.add(conclusions.unknownRoutine(offset, name)));
        }
        judgement.preparedNames().forEach(prepared::remove);
        Route core = Route.of(text).core();
        if (core instanceof Route.Call || core instanceof Route.Block) {
            afterProgram(verdict, text);
        } else if (finding.isEmpty()
                && verdict.ddlClass().managed()
                && text.text().contains(Placeholders.COMPUTED)) {
            findings.add(conclusions.unknownValue(offset, verdict.clause(), Placeholders.COMPUTED));
        }
        finish(verdict, text, offset);
    }

    private Optional<Finding> certainRefusal(Route route, Sql text, int offset) {
        return conclusions
                .of(certainJudge.judge(route, session).verdict(), Optional.empty(), offset, text)
                .filter(finding -> finding.kind() == Finding.Kind.REFUSED);
    }

    /** Which branches ran is unknown, so any table that the program names may have changed, and any variable. */
    private void afterProgram(Verdict verdict, Sql text) {
        List<String> texts = new ArrayList<>(List.of(text.text()));
        routines.reached().forEach(definition -> texts.add(definition.text()));
        if (verdict.ddlClass().managed() || routines.firstMissing().isPresent()) {
            tables.loseTrackOf(
                    texts.stream().flatMap(BETWEEN_NAMES::splitAsStream).collect(Collectors.toSet())::contains);
        }
        texts.forEach(program -> session.doubtVariablesIn(Sql.of(program, session.dialect())));
    }

    private void finish(Verdict verdict, Sql statement, int offset) {
        Placeholders.standIn(statement.tokens().peek().keyword())
                .ifPresent(standIn -> findings.add(conclusions.unknownValue(offset, standIn, standIn)));
        if (findings.stream().noneMatch(finding -> finding.kind() == Finding.Kind.REFUSED)) {
            conclusions.unlogged(verdict, offset).ifPresent(refusal -> {
                findings.clear();
                findings.add(refusal);
            });
        } else {
            findings.removeIf(finding -> finding.kind() == Finding.Kind.COORDINATED);
        }
        if (verdict.ddlClass() != DdlClass.NOT_DDL) {
            Subject subject = Subject.of(statement, session.schema());
            conclusions.restore(statement, offset).ifPresent(findings::add);
            routines.apply(subject, statement);
            tables.apply(statement, session);
            if (Offline.restsOnEveryWord(verdict)
                    && Conclusions.standIn(subject.rest()).isPresent()) {
                subject.objects().forEach(table -> tables.loseTrackOf(table.name()::equals));
            }
        }
        Assignments.apply(statement, session).forEach(name -> findings.add(conclusions.unknownSetting(offset, name)));
    }

    private Verdict verdict(Route route) {
        return judge.judge(route, session).verdict();
    }
}
