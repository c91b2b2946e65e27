package io.bdrproxy.admin.verify;

import com.google.gson.Gson;
import com.google.gson.GsonBuilder;
import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonNull;
import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import io.bdrproxy.policy.ddl.ObjectName;
import io.bdrproxy.replicator.verify.News;
import java.util.Collection;
import java.util.function.Function;

/** The result for programs, as one JSON object. */
final class Document {
    private static final Gson JSON = new GsonBuilder()
            .serializeNulls()
            .disableHtmlEscaping()
            .setPrettyPrinting()
            .create();

    private Document() {}

    static String of(Tally tally) {
        return JSON.toJson(object(
                "result", tally.result(),
                "sites", tally.sites,
                "schema",
                        array(
                                tally.schema,
                                difference -> object(
                                        "object",
                                        difference.object(),
                                        "part",
                                        difference.part(),
                                        "definitions",
                                        difference.definitions())),
                "tables", array(tally.tables.entrySet(), table -> table(table.getKey(), table.getValue())),
                "undecided",
                        array(tally.undecided, doubt -> object("subject", doubt.subject(), "reason", doubt.reason())),
                "repairs", array(tally.repairs.entrySet(), table -> repairs(table.getKey(), table.getValue())),
                "notes", tally.notes));
    }

    private static JsonObject table(ObjectName name, Tally.Rows rows) {
        return object(
                "schema",
                name.schema(),
                "table",
                name.name(),
                "rows",
                rows.compared,
                "different",
                rows.differing,
                "undecided",
                rows.undecided,
                "differences",
                array(rows.differences, Document::difference),
                "doubts",
                array(rows.doubts, doubt -> object("key", key(doubt.key()), "reason", doubt.reason())));
    }

    private static JsonObject difference(News.RowDifference row) {
        var values = new JsonObject();
        row.values().forEach((site, text) -> values.add(site, JsonParser.parseString(text)));
        return object(
                "key",
                key(row.key()),
                "columns",
                row.columns(),
                "copies",
                row.copies(),
                "values",
                values,
                "remark",
                row.remark());
    }

    private static JsonObject repairs(ObjectName name, Tally.Repairs repairs) {
        return object(
                "schema",
                name.schema(),
                "table",
                name.name(),
                "planned",
                repairs.planned,
                "applied",
                repairs.applied,
                "plan",
                array(
                        repairs.plan,
                        step -> object(
                                "site",
                                step.site(),
                                "action",
                                step.action(),
                                "key",
                                key(step.key()),
                                "copies",
                                step.copies(),
                                "remark",
                                step.remark())),
                "failures",
                array(repairs.failures, failure -> object("key", key(failure.key()), "reason", failure.reason())));
    }

    private static JsonElement key(String text) {
        return text.isEmpty() ? JsonNull.INSTANCE : JsonParser.parseString(text);
    }

    private static <T> JsonArray array(Collection<T> items, Function<T, JsonObject> each) {
        var array = new JsonArray();
        items.stream().map(each).forEach(array::add);
        return array;
    }

    /** A tree is added as it is: copying it would round its long numbers. */
    private static JsonObject object(Object... namesAndValues) {
        var object = new JsonObject();
        for (int i = 0; i < namesAndValues.length; i += 2) {
            Object value = namesAndValues[i + 1];
            object.add((String) namesAndValues[i], value instanceof JsonElement tree ? tree : JSON.toJsonTree(value));
        }
        return object;
    }
}
