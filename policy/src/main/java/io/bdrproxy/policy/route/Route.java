package io.bdrproxy.policy.route;

import io.bdrproxy.policy.lex.Sql;
import java.util.List;

/** The way in which one statement could come to run DDL. */
public sealed interface Route {
    /** It is DDL itself, or nothing of the kind. */
    record Direct(Sql statement) implements Route {}

    /** One of the proxy's own statements. */
    record Admin(Sql statement) implements Route {}

    record Prepare(String name, Source source) implements Route {}

    record Execute(String name) implements Route {}

    record ExecuteImmediate(Source source) implements Route {}

    record Deallocate(String name) implements Route {}

    /** A CALL, with the routine's name in its dotted parts. */
    record Call(List<String> name, Sql arguments) implements Route {}

    /** One of MariaDB's compound statements outside a routine. */
    record Block(Sql body) implements Route {}

    /** A CREATE or ALTER EVENT that gives the event a body. */
    record Event(Sql statement, List<String> name, Sql body) implements Route {}

    /** MariaDB's SET STATEMENT. */
    record Overriding(Sql settings, Route inner) implements Route {}

    /** An EXECUTE with values for its parameters. */
    record Using(Route inner, Sql values) implements Route {}

    static Route of(Sql statement) {
        return RouteReader.read(statement);
    }

    /** The route without any SET STATEMENT or USING around it. */
    default Route core() {
        return switch (this) {
            case Overriding overriding -> overriding.inner().core();
            case Using using -> using.inner();
            default -> this;
        };
    }
}
