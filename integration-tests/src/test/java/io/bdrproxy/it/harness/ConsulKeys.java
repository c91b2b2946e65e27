package io.bdrproxy.it.harness;

import static java.net.http.HttpRequest.BodyPublishers.noBody;
import static java.net.http.HttpRequest.BodyPublishers.ofString;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What a test's Consul holds for the cluster {@code shop}, whose site east has agents. */
public record ConsulKeys(URI consul) {
    private static final HttpClient HTTP =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    private static final String CLUSTER = "/v1/kv/bdr/shop/";
    private static final Pattern ACTIVE = Pattern.compile("\"ACTIVE\",\"agent\":\"(\\w+)");

    public String get(String key) throws IOException, InterruptedException {
        return ask(request(CLUSTER + key + "?raw"));
    }

    public void putDocument(String text) throws IOException, InterruptedException {
        assertThat(ask(request(CLUSTER + "config").PUT(ofString(text)))).isEqualTo("true");
    }

    public String mandate() throws IOException, InterruptedException {
        return get("sites/east/master");
    }

    /** What the server's agent last said. */
    public String report(String server) throws IOException, InterruptedException {
        return get("sites/east/servers/" + server);
    }

    /** The server that the agents have elected, if there is one now. */
    public Optional<String> elected() throws IOException, InterruptedException {
        return ACTIVE.matcher(mandate()).results().findFirst().map(active -> active.group(1));
    }

    /** As Consul does when the node that made them leaves. */
    public void endSessions() throws IOException, InterruptedException {
        Matcher ids = Pattern.compile("\"ID\": ?\"([^\"]+)").matcher(ask(request("/v1/session/list")));
        assertThat(ids.find()).isTrue();
        do {
            ask(request("/v1/session/destroy/" + ids.group(1)).PUT(noBody()));
        } while (ids.find());
    }

    private HttpRequest.Builder request(String path) {
        return HttpRequest.newBuilder(consul.resolve(path)).timeout(Duration.ofSeconds(30));
    }

    private static String ask(HttpRequest.Builder request) throws IOException, InterruptedException {
        return HTTP.send(request.build(), HttpResponse.BodyHandlers.ofString())
                .body()
                .strip();
    }
}
