package io.bdrproxy.admin.lint;

import java.io.IOException;

/** The file cannot be judged, and so must not pass. */
final class BadScript extends IOException {
    private static final long serialVersionUID = 1;

    static final String LINT_UPDATE_SQL =
            "lint the SQL that Liquibase makes of it: liquibase update-sql | bdr-proxy lint -";

    BadScript(String place, String cause) {
        super(place + ": " + cause);
    }
}
