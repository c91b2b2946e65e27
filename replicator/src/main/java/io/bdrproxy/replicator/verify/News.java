package io.bdrproxy.replicator.verify;

import io.bdrproxy.policy.ddl.ObjectName;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What a comparison tells as it goes. Keys and values are JSON objects, and maps are by site. */
public sealed interface News {
    /** The part is such as {@code column name}, or empty if the whole object is missing somewhere. */
    record SchemaDifference(String object, String part, Map<String, @Nullable String> definitions) implements News {}

    /** All that was told of the table before is replaced by what follows. */
    record Begun(ObjectName table, int number, int of) implements News {}

    /** The estimate is the server's guess at the table's rows, or 0. */
    record Scanned(long rows, long estimate) implements News {}

    /**
     * A row that differs, with no write on its way to explain it.
     *
     * @param copies how many such rows each site has
     * @param values of the columns that differ, less the long ones
     * @param remark which link cannot pass it, or empty
     */
    record RowDifference(
            ObjectName table,
            String key,
            List<String> columns,
            Map<String, Long> copies,
            Map<String, String> values,
            String remark)
            implements News {}

    /** The key is empty if the doubt is about more than one row. */
    record UndecidedRows(ObjectName table, String key, String reason) implements News {}

    record Ended(ObjectName table, long rows) implements News {}

    /** Something other than rows could not be compared. */
    record Undecided(String subject, String reason) implements News {}

    /** It does not bear on the verdict. */
    record Note(String text) implements News {}

    /** The action is {@code insert}, {@code update}, {@code delete}, or {@code keep} if only a link is affected. */
    record Planned(String site, String action, ObjectName table, String key, long copies, String remark)
            implements News {}

    record Repaired(String site, ObjectName table, long rows) implements News {}

    record NotRepaired(ObjectName table, String key, String reason) implements News {}
}
