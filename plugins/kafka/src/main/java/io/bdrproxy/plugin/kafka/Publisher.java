package io.bdrproxy.plugin.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.time.Duration;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.errors.InterruptException;
import org.apache.kafka.common.errors.RecordBatchTooLargeException;
import org.apache.kafka.common.errors.RecordTooLargeException;
import org.jspecify.annotations.Nullable;

/**
 * Sends events, and waits until the brokers have them. A producer ends at its first failure, so that no record overtakes
 * one that has failed.
 */
final class Publisher implements AutoCloseable {
    private static final String ID_HEADER = "bdr.id";

    /** Gives the events of one call of a hook. */
    @FunctionalInterface
    interface Job {
        void run(Event.Sink sink) throws IOException;
    }

    private final Map<String, Object> settings;
    private final Arrivals arrivals = new Arrivals();

    /** Made when first needed, since making one looks names up and may log in. */
    private @Nullable Producer<byte[], byte[]> producer;

    Publisher(Map<String, Object> settings) {
        this.settings = settings;
    }

    void publish(Job job) throws IOException, InterruptedException {
        var attempt = new Attempt();
        boolean complete = false;
        try {
            job.run(attempt::send);
            attempt.finish();
            complete = true;
        } catch (InterruptException interrupted) {
            throw new InterruptedException("while waiting for Kafka");
        } catch (KafkaException | IllegalStateException failure) {
            attempt.requireSound();
            throw new IOException("Kafka cannot be used: " + innermost(failure));
        } finally {
            if (complete) {
                arrivals.completed();
            } else {
                close();
                arrivals.failed(attempt.acknowledged);
            }
        }
    }

    private Producer<byte[], byte[]> producer() {
        if (producer == null) {
            producer = new KafkaProducer<>(settings);
        }
        return producer;
    }

    /** Nothing is on its way between calls, and after a failure nothing more may be sent. */
    @Override
    public void close() {
        Producer<byte[], byte[]> open = producer;
        producer = null;
        if (open != null) {
            // It would not wait for its own thread to end.
            Thread.interrupted();
            open.close(Duration.ZERO);
        }
    }

    private static String innermost(Throwable failure) {
        Throwable cause = failure.getCause();
        return cause instanceof KafkaException
                ? innermost(cause)
                : failure.getClass().getSimpleName() + ": " + failure.getMessage();
    }

    private final class Attempt {
        private final Queue<String> acknowledged = new ConcurrentLinkedQueue<>();
        private final AtomicReference<@Nullable String> failure = new AtomicReference<>();
        private final AtomicBoolean ended = new AtomicBoolean();
        private int sent;

        void send(Event event) throws IOException {
            requireSound();
            if (!arrivals.mustSend(event)) {
                return;
            }
            Producer<byte[], byte[]> open = producer();
            // Left to the producer, the rows of a table with no key would be scattered, and lose their order.
            Integer partition = event.key() != null
                    ? null
                    : Math.floorMod(
                            event.subject().hashCode(),
                            open.partitionsFor(event.topic()).size());
            var record = new ProducerRecord<>(event.topic(), partition, event.key(), event.value());
            record.headers().add(ID_HEADER, event.id().getBytes(UTF_8));
            if (event.otherKey() != null) {
                record.headers().add(event.otherKey());
            }
            // The callback must not keep the record's bytes.
            var label = new Label(
                    event.id(), event.subject(), event.topic(), event.value() == null ? 0 : event.value().length);
            Thread caller = Thread.currentThread();
            sent++;
            var unused = open.send(record, (place, refusal) -> {
                if (refusal == null) {
                    acknowledged.add(label.id());
                    return;
                }
                failure.compareAndSet(null, label.explain(refusal));
                if (!Thread.currentThread().equals(caller) && ended.compareAndSet(false, true)) {
                    open.close(Duration.ZERO);
                }
            });
            // What came before a record that was refused at once may still arrive.
            if (failure.get() != null) {
                open.flush();
            }
        }

        void finish() throws IOException {
            requireSound();
            if (sent > 0) {
                producer().flush();
            }
            requireSound();
            if (acknowledged.size() != sent) {
                throw new IOException(
                        "Kafka has acknowledged only " + acknowledged.size() + " of " + sent + " records");
            }
        }

        void requireSound() throws IOException {
            String reason = failure.get();
            if (reason != null) {
                throw new IOException(reason);
            }
        }
    }

    private record Label(String id, String subject, String topic, int bytes) {
        String explain(Exception refusal) {
            String what = "the change " + id + " of " + subject;
            if (refusal instanceof RecordTooLargeException || refusal instanceof RecordBatchTooLargeException) {
                return what + " takes " + bytes + " bytes, too many for Kafka. Raise max.message.bytes of the topic "
                        + topic
                        + ", and the plugin's max_request_size and buffer_memory if they are lower. The link then goes on";
            }
            return "Kafka has not taken " + what + " into the topic " + topic + " (" + innermost(refusal)
                    + "). The link keeps trying";
        }
    }
}
