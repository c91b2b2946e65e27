package io.bdrproxy.replicator.preflight;

import static java.util.stream.Collectors.joining;

import io.bdrproxy.cluster.server.Remedy;
import java.util.List;

/**
 * Something wrong, and what to do.
 *
 * @param problem whole sentences, which lead up to the SQL if there is any
 * @param fix statements for the server that the problem names
 */
public record Finding(String problem, List<String> fix) {
    static Finding of(String problem, Remedy remedy) {
        return new Finding(problem + " " + remedy.advice(), remedy.sql());
    }

    /** On one line. */
    @Override
    public String toString() {
        return (problem + fix.stream().map(sql -> " " + sql + ";").collect(joining())).replaceAll("\\R|\\p{Cc}", " ");
    }
}
