package io.bdrproxy.policy.ddl;

import java.util.Set;

/** The schemas that belong to one server or one site, and never to the application. */
public final class SystemSchemas {
    public static final Set<String> NAMES = Set.of("mysql", "sys", "performance_schema", "information_schema", "_bdr");

    private SystemSchemas() {}

    /** Takes the name as the server stores it. */
    public static boolean contains(String schema) {
        return NAMES.contains(schema) || schema.equalsIgnoreCase("information_schema");
    }
}
