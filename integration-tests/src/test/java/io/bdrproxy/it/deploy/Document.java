package io.bdrproxy.it.deploy;

import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.StreamSupport;
import org.yaml.snakeyaml.Yaml;

/** A part of a YAML or JSON document. */
record Document(Object value) {
    static Document of(String text) {
        return new Document(new Yaml().load(text));
    }

    static List<Document> all(String text) {
        return StreamSupport.stream(new Yaml().loadAll(text).spliterator(), false)
                .filter(Objects::nonNull)
                .map(Document::new)
                .toList();
    }

    /** Follows keys and indexes. What is absent has the value null. */
    Document at(Object... path) {
        Object found = value;
        for (Object step : path) {
            if (found != null) {
                found = step instanceof Integer index ? ((List<?>) found).get(index) : ((Map<?, ?>) found).get(step);
            }
        }
        return new Document(found);
    }

    String text(Object... path) {
        return Objects.toString(at(path).value(), null);
    }

    List<Document> items(Object... path) {
        return ((List<?>) at(path).value()).stream().map(Document::new).toList();
    }

    List<String> texts(Object... path) {
        return items(path).stream().map(item -> item.text()).toList();
    }
}
