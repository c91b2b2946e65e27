package io.bdrproxy.replicator.binlog;

import static org.assertj.core.api.Assertions.assertThat;

import io.bdrproxy.policy.ddl.ObjectName;
import io.bdrproxy.policy.lex.ServerVersion;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class RecordingTest {
    private static final TableMap TABLE =
            new TableMap(new ObjectName("shop", "t"), new byte[0], new ServerVersion(true, 101119));

    /** A row follows each savepoint. */
    private static List<Event> rolledBack(String to, String... savepoints) throws IOException {
        var recording = new Recording(null, new Tape(Path.of(""), new byte[1024]), (first, table) -> true);
        for (String savepoint : savepoints) {
            recording.savepoint(savepoint);
            recording.addRows(TABLE, Rows.Kind.INSERT, 0, InputStream.nullInputStream(), 0);
        }
        recording.rollBackTo(to);
        List<Event> events = new ArrayList<>();
        recording.finish().events().forEach(events::add);
        return events;
    }

    @Test
    void aSavepointIsFoundInAnyQuotesCaseAndAccents() throws IOException {
        assertThat(rolledBack("\"E\"", "`a`", "`é`", "`b`")).singleElement().isInstanceOf(Rows.class);
        assertThat(rolledBack("A", "a", "a", "b")).singleElement().isInstanceOf(Rows.class);
    }

    @Test
    void noGuessIsMadeBetweenNamesThatAServerMayTellApart() throws IOException {
        assertThat(rolledBack("`か`", "`か`", "`が`")).last().isInstanceOf(Event.Unknown.class);
    }
}
