package io.bdrproxy.replicator.verify;

import io.bdrproxy.replicator.value.Row;
import org.jspecify.annotations.Nullable;

/**
 * What a site has of a row.
 *
 * @param image null if it has none
 * @param copies more than one only in a table with no key
 * @param bytes of the values that the image has as digests
 */
record Reading(@Nullable Row image, long copies, long bytes) {
    static final Reading NONE = new Reading(null, 0, 0);

    static Reading of(@Nullable Row image) {
        return image == null ? NONE : new Reading(image, 1, 0);
    }

    boolean same(Reading other, Shape shape) {
        return copies == other.copies
                && (image == null
                        || other.image == null
                        || shape.differences(image, other.image).isEmpty());
    }
}
