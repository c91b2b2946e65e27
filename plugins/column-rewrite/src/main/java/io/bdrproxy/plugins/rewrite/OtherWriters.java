package io.bdrproxy.plugins.rewrite;

import java.sql.SQLException;
import java.util.List;

/** Looks for signs that anyone but the link writes at the target. A write between the copy and the drop would be lost. */
record OtherWriters(String site, String source) {
    private static final String HARM = ", and a write during the copy could be lost";

    void requireNone(Target target, Table table) throws SQLException, Unsafe {
        for (String role : target.column("SELECT role FROM _bdr.site WHERE name = ?", site)) {
            Unsafe.when(!role.isEmpty(), "this site is a " + role + ", so its clients write" + HARM);
        }
        List<String> links = target.column(
                "SELECT source FROM _bdr.link WHERE site = ? AND source <> ? AND NOT removed", site, source);
        Unsafe.when(!links.isEmpty(), "links from " + links + " write here too" + HARM);
        List<String> users = target.column(
                "SELECT DISTINCT user FROM information_schema.processlist WHERE db = ? AND user <> SUBSTRING_INDEX(USER(), '@', 1) AND command <> 'Killed'",
                table.schema());
        Unsafe.when(!users.isEmpty(), "sessions of " + users + " are using " + table.schema() + " here" + HARM);
    }
}
