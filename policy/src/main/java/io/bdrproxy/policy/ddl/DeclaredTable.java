package io.bdrproxy.policy.ddl;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** What statements have said about one table, as far as a verdict can depend on it. Names of keys are folded. */
final class DeclaredTable {
    final List<DeclaredColumn> columns = new ArrayList<>();
    final Set<String> primaryKey = new LinkedHashSet<>();
    final Set<String> uniqueKeys = new HashSet<>();
    final Set<String> otherConstraints = new HashSet<>();
    String engine;
    Collation collation;

    /** False once something may have changed it in a way that could not be followed. */
    boolean followed = true;

    DeclaredTable(String engine, Collation collation) {
        this.engine = engine;
        this.collation = collation;
    }

    /** The table that CREATE TABLE ... LIKE makes of it. */
    DeclaredTable copy() {
        var copy = new DeclaredTable(engine, collation);
        copy.columns.addAll(columns);
        copy.primaryKey.addAll(primaryKey);
        copy.uniqueKeys.addAll(uniqueKeys);
        copy.followed = followed;
        return copy;
    }

    Optional<DeclaredColumn> column(String name) {
        return columns.stream().filter(column -> column.isNamed(name)).findFirst();
    }

    Catalog.Description describe() {
        List<String> items = new ArrayList<>();
        columns.forEach(column -> items.add(column.describe()));
        if (!primaryKey.isEmpty()) {
            items.add(primaryKey.stream().map(ObjectName::quote).collect(joining(",", "PRIMARY KEY (", ")")));
        }
        uniqueKeys.forEach(name -> items.add("UNIQUE KEY " + ObjectName.quote(name)));
        otherConstraints.forEach(name -> items.add("CONSTRAINT " + ObjectName.quote(name)));
        return new Catalog.Description(
                "CREATE TABLE t (" + String.join(", ", items) + ") ENGINE=" + ObjectName.quote(engine), Map.of());
    }
}
