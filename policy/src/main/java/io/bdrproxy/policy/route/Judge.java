package io.bdrproxy.policy.route;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.bdrproxy.policy.ddl.Catalog;
import io.bdrproxy.policy.ddl.Classifier;
import io.bdrproxy.policy.ddl.SessionFacts;
import io.bdrproxy.policy.ddl.Verdict;
import io.bdrproxy.policy.lex.CharacterSet;
import io.bdrproxy.policy.lex.Dialect;
import io.bdrproxy.policy.lex.ServerVersion;
import io.bdrproxy.policy.lex.Sql;
import io.bdrproxy.policy.route.Routines.Definition;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/** Judges a statement by all the DDL that it can reach. One serves every session. */
public final class Judge {
    private static final int CACHED_CHARACTERS = 4_000_000;

    private record Body(Definition definition, ServerVersion server) {}

    /** Gives one statement its class. */
    public interface Classification {
        Verdict classify(Sql statement, SessionFacts facts);
    }

    final Classification classifier;
    final Catalog catalog;
    final Routines routines;

    /** Keyed by the text itself, so it is never stale. */
    private final Cache<Body, Program> programs = Caffeine.newBuilder()
            .executor(Runnable::run)
            .maximumWeight(CACHED_CHARACTERS)
            .<Body, Program>weigher((body, program) -> body.definition().text().length())
            .build();

    public Judge(Catalog catalog, Routines routines) {
        this(catalog, routines, new Classifier(catalog)::classify);
    }

    public Judge(Catalog catalog, Routines routines, Classification classifier) {
        this.classifier = classifier;
        this.catalog = catalog;
        this.routines = routines;
    }

    public Judgement judge(Route route, SessionView session) {
        return inspect(session, session.namedStatements(), inspection -> inspection.statement(route, session));
    }

    /** Takes the strings bound to its parameters as a list of literals, or nothing if some cannot be seen. */
    public Judgement judge(Prepared statement, Optional<Sql> values, SessionView session) {
        return inspect(session, session.namedStatements(), inspection -> inspection.bound(statement, values));
    }

    /** Judges any number of statements as if they ran in order. */
    public Verdict explain(Sql statements, SessionView session) {
        NamedStatements named = session.namedStatements().copy();
        Verdict verdict = Verdict.NOT_DDL;
        for (int start = statements.start(); start < statements.end(); ) {
            Sql rest = start == statements.start() ? statements : statements.slice(start, statements.end());
            int end = Splitter.firstEnd(rest);
            Route route = Route.of(rest.upTo(end));
            if (route.core() instanceof Route.Prepare(String name, Source source)) {
                session.evaluate(source).ifPresent(text -> named.put(name, new Prepared.Known(text, session.schema())));
            }
            verdict = verdict.and(inspect(session, named, inspection -> inspection.statement(route, session))
                    .verdict());
            start = end + 1;
        }
        return verdict;
    }

    /** Whether a SET STATEMENT around the route may make the server read prepared text in another way than we do. */
    public static boolean changesReading(Route route) {
        return route instanceof Route.Overriding(Sql settings, Route inner) && new Program(settings).changesReading();
    }

    private Judgement inspect(SessionView session, NamedStatements named, Function<Inspection, Verdict> start) {
        var inspection = new Inspection(this, session, named);
        try {
            return inspection.conclude(start.apply(inspection));
        } catch (Routines.UnreadableException e) {
            return new Judgement(
                    Findings.unreadable("this CALL", String.valueOf(e.getMessage())),
                    Set.of(),
                    Set.of(),
                    true,
                    true,
                    "");
        } catch (Catalog.UnavailableException e) {
            return new Judgement(
                    Findings.unreadable("this statement", String.valueOf(e.getMessage())),
                    Set.of(),
                    Set.of(),
                    false,
                    true,
                    "");
        }
    }

    Program program(Definition definition, ServerVersion server) {
        return programs.get(new Body(definition, server), body -> {
            Sql text = Sql.of(definition.text(), new Dialect.Fixed(server, definition.sqlMode(), CharacterSet.UTF8MB4));
            // Past its first word, the head of a definition holds nothing that starts a statement.
            return new Program(text.slice(text.tokens().next().end(), text.end()));
        });
    }
}
