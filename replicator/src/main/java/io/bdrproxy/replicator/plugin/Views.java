package io.bdrproxy.replicator.plugin;

import io.bdrproxy.plugin.DdlResult;
import io.bdrproxy.plugin.Failure;
import io.bdrproxy.plugin.Origin;
import io.bdrproxy.plugin.RowChange;
import io.bdrproxy.plugin.TableShape;
import io.bdrproxy.plugin.TargetDatabase;
import io.bdrproxy.policy.lex.Sql;
import io.bdrproxy.replicator.binlog.LoggedStatement;
import io.bdrproxy.replicator.fold.Step;
import io.bdrproxy.replicator.value.Change;
import io.bdrproxy.replicator.value.Layout;
import io.bdrproxy.replicator.value.Row;
import io.bdrproxy.replicator.value.Type;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.WeakHashMap;

/** Makes the interface's records out of ours. There is one for each thread. */
public final class Views {
    private final String source;
    private final Map<Layout, TableShape> shapes = new WeakHashMap<>();

    public Views(String source) {
        this.source = source;
    }

    public Origin origin(Step step) {
        return new Origin(
                source, step.gtid().toString(), Instant.EPOCH.plus(step.committedMicros(), ChronoUnit.MICROS));
    }

    public RowChange change(Origin origin, int index, Layout layout, Change change) {
        Row before = change.before();
        Row after = change.after();
        return new RowChange(
                origin,
                index,
                shapes.computeIfAbsent(layout, Views::shape),
                before == null ? null : new TypedRow(layout, before),
                after == null ? null : new TypedRow(layout, after));
    }

    public DdlResult ddl(
            Step step,
            LoggedStatement statement,
            List<String> replacedBy,
            Optional<Failure> failure,
            TargetDatabase target) {
        Sql sql = statement.sql();
        return new DdlResult(
                origin(step), statement.schema(), sql.text(), sql.dialect().sqlMode(), replacedBy, failure, target);
    }

    private static TableShape shape(Layout layout) {
        return new TableShape(
                layout.name().schema(),
                layout.name().name(),
                layout.fields().stream().map(Views::column).toList(),
                layout.key());
    }

    private static TableShape.Column column(Layout.Field field) {
        Type type = field.type();
        TableShape.Kind kind = switch (type.kind()) {
            case CHAR, VARCHAR -> TableShape.Kind.TEXT;
            case VARBINARY, BLOB, INET4, INET6, UUID -> TableShape.Kind.BINARY;
            default -> TableShape.Kind.valueOf(type.kind().name());
        };
        return new TableShape.Column(
                field.name(), kind, type.size(), type.scale(), type.unsigned(), field.nullable(), type.labels());
    }
}
