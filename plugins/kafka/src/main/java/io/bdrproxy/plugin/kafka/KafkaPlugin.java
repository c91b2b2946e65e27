package io.bdrproxy.plugin.kafka;

import static java.util.Objects.requireNonNull;

import io.bdrproxy.plugin.Answer;
import io.bdrproxy.plugin.DdlResult;
import io.bdrproxy.plugin.LinkPlugin;
import io.bdrproxy.plugin.RowsResult;
import io.bdrproxy.plugin.Setup;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Publishes what has been applied. It has no opinion about failures. */
public final class KafkaPlugin implements LinkPlugin {
    private @Nullable Events events;
    private @Nullable Publisher publisher;

    @Override
    public String name() {
        return "kafka";
    }

    @Override
    public void init(Setup setup) throws IOException {
        Map<String, String> config = new LinkedHashMap<>();
        setup.config().forEach((key, value) -> {
            if (config.put(key.replace('.', '_'), value) != null) {
                throw new IllegalArgumentException(key + " is given twice, with dots and with underscores");
            }
        });
        events = new Events(Format.takeFrom(config));
        publisher = new Publisher(ProducerSettings.of(config, "bdr-proxy-" + setup.source() + "-to-" + setup.site()));
    }

    @Override
    public Answer onDdl(DdlResult result) throws IOException, InterruptedException {
        if (result.failure().isEmpty()) {
            requireNonNull(publisher).publish(sink -> requireNonNull(events).ddl(result, sink));
        }
        return Answer.notMine();
    }

    @Override
    public Answer onRows(RowsResult result) throws IOException, InterruptedException {
        if (result.failure().isEmpty()) {
            requireNonNull(publisher).publish(sink -> requireNonNull(events).rows(result.changes(), sink));
        }
        return Answer.notMine();
    }

    @Override
    public void close() {
        requireNonNull(publisher).close();
    }
}
