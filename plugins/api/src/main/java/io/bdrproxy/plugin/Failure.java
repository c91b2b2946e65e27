package io.bdrproxy.plugin;

import java.util.Optional;

/**
 * Why a transaction was not applied.
 *
 * @param code the target's error code, or 0 if it is the link that refuses
 * @param conflict the change that met another row, if this is a conflict that no rule settles, or drift
 * @param attempt 1, and one more after each {@link Answer#retry}
 */
public record Failure(int code, String message, Optional<RowChange> conflict, int attempt) {}
