package io.bdrproxy.policy.ddl;

import java.util.Set;

/** Lets long lists of keywords be written as paragraphs. */
final class Words {
    private Words() {}

    static Set<String> of(String paragraph) {
        return Set.of(paragraph.split("\\s+", -1));
    }
}
