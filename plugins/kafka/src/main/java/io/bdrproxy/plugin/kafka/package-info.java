/** Publishes what a link applies to Kafka, as Debezium's MySQL connector and Kafka Connect's JsonConverter would. */
@NullMarked
package io.bdrproxy.plugin.kafka;

import org.jspecify.annotations.NullMarked;
