package io.bdrproxy.plugins.rewrite;

import io.bdrproxy.plugin.DdlResult;

/** What decided the values that the source's own ALTER made. */
record SourceRules(boolean roundsSeconds, boolean padsChars) {
    /** MariaDB's GTIDs have no colon. */
    static SourceRules of(DdlResult result) {
        String mode = result.sqlMode();
        boolean mysql = result.origin().position().contains(":");
        return new SourceRules(
                mysql ? !mode.contains("TIME_TRUNCATE_FRACTIONAL") : mode.contains("TIME_ROUND_FRACTIONAL"),
                mode.contains("PAD_CHAR_TO_FULL_LENGTH"));
    }
}
