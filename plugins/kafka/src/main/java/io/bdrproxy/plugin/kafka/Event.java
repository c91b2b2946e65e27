package io.bdrproxy.plugin.kafka;

import java.io.IOException;
import org.apache.kafka.common.header.Header;
import org.jspecify.annotations.Nullable;

/**
 * One record to publish.
 *
 * @param id the same for a repeat, and never that of another record
 * @param subject the table, or for DDL the schema
 * @param otherKey on both halves of a change of key
 */
@SuppressWarnings("ArrayRecordComponent")
record Event(
        String id,
        String topic,
        String subject,
        byte @Nullable [] key,
        byte @Nullable [] value,
        @Nullable Header otherKey) {
    /** Takes events in order. */
    @FunctionalInterface
    interface Sink {
        void accept(Event event) throws IOException;
    }
}
