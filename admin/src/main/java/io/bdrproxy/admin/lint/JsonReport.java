package io.bdrproxy.admin.lint;

import com.google.gson.stream.JsonWriter;
import io.bdrproxy.policy.lint.Finding;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Path;

/** For programs: one object, which is whole even if a file turns out to be bad. */
final class JsonReport implements Report {
    private final PrintWriter out;
    private final JsonWriter json;

    JsonReport(PrintWriter out) throws IOException {
        this.out = out;
        this.json = new JsonWriter(out);
        json.setIndent("  ");
        json.beginObject().name("findings").beginArray();
    }

    @Override
    public void add(String file, long line, Finding finding) throws IOException {
        json.beginObject();
        json.name("file").value(file);
        json.name("line").value(line);
        json.name("verdict").value(Report.label(finding.kind()));
        json.name("clause").value(finding.clause());
        json.name("reason").value(finding.reason());
        json.name("alternative").value(finding.alternative());
        json.endObject();
    }

    @Override
    public void finish(Totals totals) throws IOException {
        json.endArray();
        json.name("server").value(totals.server());
        json.name("files").value(totals.files());
        json.name("statements").value(totals.statements());
        for (Finding.Kind kind : Finding.Kind.values()) {
            json.name(Report.label(kind)).value(totals.count(kind));
        }
        json.name("skipped").beginArray();
        for (Path file : totals.skipped()) {
            json.value(file.toString());
        }
        json.endArray();
        end();
    }

    @Override
    public void abandon(String error) throws IOException {
        json.endArray().name("error").value(error);
        end();
    }

    private void end() throws IOException {
        json.endObject();
        out.println();
        out.flush();
    }
}
