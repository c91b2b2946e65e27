package io.bdrproxy.policy.ddl;

/** A table or a routine, with its schema resolved. */
public record ObjectName(String schema, String name) {
    /** The name for a query, valid in every {@code sql_mode}. */
    public String quoted() {
        return quote(schema) + "." + quote(name);
    }

    public static String quote(String identifier) {
        return "`" + identifier.replace("`", "``") + "`";
    }

    @Override
    public String toString() {
        return schema + "." + name;
    }
}
