package io.bdrproxy.cluster.link;

import static java.util.stream.Collectors.joining;

import io.bdrproxy.cluster.site.SiteException;
import java.util.Collection;
import java.util.Optional;

/** Finds the site that an operator means. */
final class SiteNames {
    private SiteNames() {}

    /** In any letter case, though the exact spelling goes first. */
    static Optional<String> match(String name, Collection<String> known) {
        return known.contains(name)
                ? Optional.of(name)
                : known.stream().filter(name::equalsIgnoreCase).findFirst();
    }

    static String require(String name, Collection<String> known, String complaint) throws SiteException {
        return match(name, known)
                .orElseThrow(() -> new SiteException(complaint + " " + name + ". "
                        + (known.isEmpty()
                                ? "This site knows of no other yet: see 'links' in the settings."
                                : known.stream().sorted().collect(joining(", ", "This site knows: ", ".")))));
    }
}
