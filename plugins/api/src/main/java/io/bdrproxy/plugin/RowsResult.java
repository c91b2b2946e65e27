package io.bdrproxy.plugin;

import java.util.List;
import java.util.Optional;

/**
 * Rows that the link has applied, or has failed to.
 *
 * @param changes in the source's order. On success they come from any number of transactions, of which a large one takes
 *     several results; those that lost a conflict are left out. On failure they are the first 10,000 of one transaction
 */
public record RowsResult(List<RowChange> changes, Optional<Failure> failure, TargetDatabase target) {}
