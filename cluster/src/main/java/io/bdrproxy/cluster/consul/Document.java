package io.bdrproxy.cluster.consul;

import io.bdrproxy.cluster.election.ClusterDocument;
import io.bdrproxy.cluster.election.Roster;
import io.bdrproxy.cluster.service.TextFile;
import java.nio.charset.CharacterCodingException;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The cluster document that is in force.
 *
 * @param content null if no valid one is known
 * @param problem why the operator's is not in force, or the empty string
 */
public record Document(Listing listing, @Nullable ClusterDocument content, String problem) {
    static final Document UNREAD = new Document(new Listing(0, Map.of()), null, "Consul has not answered yet");

    public Roster site(String name) {
        return content == null ? Roster.EMPTY : content.site(name);
    }

    /** The one in force once these keys have been read. */
    Document after(Listing read, ConsulSettings settings) {
        try {
            return new Document(read, parse(read, settings.documentKey(), settings), "");
        } catch (IllegalArgumentException invalid) {
            String problem = String.valueOf(invalid.getMessage());
            try {
                return new Document(
                        read,
                        content != null ? content : parse(read, settings.documentInForceKey(), settings),
                        problem);
            } catch (IllegalArgumentException none) {
                return new Document(read, null, problem);
            }
        }
    }

    private static ClusterDocument parse(Listing read, String key, ConsulSettings settings) {
        Listing.Entry entry =
                read.find(key).orElseThrow(() -> new IllegalArgumentException("Consul has no key " + key));
        try {
            return settings.format().read(TextFile.decode(entry.bytes()));
        } catch (CharacterCodingException notText) {
            throw new IllegalArgumentException(key + " is not UTF-8 text; save it as UTF-8", notText);
        }
    }
}
