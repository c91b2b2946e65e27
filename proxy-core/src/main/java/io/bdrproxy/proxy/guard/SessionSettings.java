package io.bdrproxy.proxy.guard;

import io.bdrproxy.cluster.site.DdlRequest;
import io.bdrproxy.policy.lex.CharacterSet;
import io.bdrproxy.proxy.conversation.Conversation;
import io.bdrproxy.proxy.conversation.Row;

/** What a session says of itself. */
record SessionSettings(
        String sqlMode,
        CharacterSet client,
        CharacterSet results,
        int resultsCollation,
        String schema,
        boolean logsToBinlog,
        String defaultEngine,
        boolean explicitDefaults,
        String user,
        String server,
        long pseudoThreadId,
        CharacterSet connection,
        String foundRows) {
    private static final int UTF8MB4_GENERAL = 45;

    static SessionSettings ask(Conversation conversation) {
        Row row = conversation.select(
                "@@sql_mode",
                "@@character_set_client",
                "COALESCE(@@character_set_results, 'utf8mb4')",
                "DATABASE()",
                "@@sql_log_bin + 0",
                "@@default_storage_engine",
                "@@explicit_defaults_for_timestamp + 0",
                "USER()",
                "CONVERT(" + DdlRequest.SERVER_IDENTITY + " USING utf8mb4)",
                "@@pseudo_thread_id & 4294967295",
                "@@character_set_connection",
                "FOUND_ROWS()");
        return new SessionSettings(
                row.text(0),
                new CharacterSet(row.text(1)),
                new CharacterSet(row.text(2)),
                row.result().lastCollation(UTF8MB4_GENERAL),
                row.text(3),
                !row.text(4).equals("0"),
                row.text(5),
                !row.text(6).equals("0"),
                row.text(7),
                row.text(8),
                Long.parseLong(row.text(9)),
                new CharacterSet(row.text(10)),
                row.text(11));
    }
}
