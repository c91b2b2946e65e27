package io.bdrproxy.it.monitoring;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.Gson;
import com.google.gson.JsonElement;
import com.google.gson.JsonParser;
import io.bdrproxy.admin.sandbox.Loopback;
import io.bdrproxy.it.harness.Command;
import io.bdrproxy.it.harness.Running;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Headless Chromium, through its WebDriver. It can look up no name. */
final class Browser implements AutoCloseable {
    private static final List<String> OPTIONS = List.of(
            "--headless",
            "--disable-gpu",
            "--disable-quic",
            "--no-first-run",
            "--disable-background-networking",
            "--disable-component-update",
            "--disable-sync",
            "--disable-dev-shm-usage",
            "--no-proxy-server",
            "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE " + Loopback.HOST);

    private final HttpClient http =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    private final int port = Loopback.freePort();
    private final Running driver =
            Command.tool("chromedriver", "--port=" + port).start();
    private final String session;

    Browser() throws IOException, InterruptedException {
        driver.awaitUntil("it listens", () -> driver.out().contains("started successfully"));
        List<String> options = new ArrayList<>(OPTIONS);
        if (System.getProperty("user.name").equals("root")) {
            options.add("--no-sandbox");
        }
        var wanted =
                Map.of("goog:chromeOptions", Map.of("args", options), "goog:loggingPrefs", Map.of("browser", "ALL"));
        session = "/session/"
                + send("POST", "/session", Map.of("capabilities", Map.of("alwaysMatch", wanted)))
                        .getAsJsonObject()
                        .get("sessionId")
                        .getAsString();
    }

    void open(URI page) throws IOException, InterruptedException {
        send("POST", session + "/url", Map.of("url", page.toString()));
    }

    void emulate(int width, String colourScheme) throws IOException, InterruptedException {
        tools(
                "Emulation.setDeviceMetricsOverride",
                Map.of("width", width, "height", 800, "deviceScaleFactor", 1, "mobile", false));
        tools(
                "Emulation.setEmulatedMedia",
                Map.of("features", List.of(Map.of("name", "prefers-color-scheme", "value", colourScheme))));
    }

    /** The value of an expression of JavaScript, as text. */
    String value(String expression) throws IOException, InterruptedException {
        return send(
                        "POST",
                        session + "/execute/sync",
                        Map.of("script", "return String(" + expression + ")", "args", List.of()))
                .getAsString();
    }

    String text(String selector) throws IOException, InterruptedException {
        return value("document.querySelector('" + selector + "').textContent");
    }

    /** What the console has shown since this was last asked, such as breaches of the page's policy. */
    List<JsonElement> console() throws IOException, InterruptedException {
        return send("POST", session + "/se/log", Map.of("type", "browser"))
                .getAsJsonArray()
                .asList();
    }

    private void tools(String command, Map<String, ?> parameters) throws IOException, InterruptedException {
        send("POST", session + "/goog/cdp/execute", Map.of("cmd", command, "params", parameters));
    }

    private JsonElement send(String method, String path, Object body) throws IOException, InterruptedException {
        HttpRequest request = HttpRequest.newBuilder(URI.create("http://" + Loopback.HOST + ":" + port + path))
                .timeout(Duration.ofMinutes(1))
                .method(method, HttpRequest.BodyPublishers.ofString(new Gson().toJson(body)))
                .build();
        HttpResponse<String> reply = http.send(request, HttpResponse.BodyHandlers.ofString());
        assertThat(reply.statusCode()).as("%s", reply.body()).isEqualTo(200);
        return JsonParser.parseString(reply.body()).getAsJsonObject().get("value");
    }

    @Override
    public void close() throws IOException {
        try (driver;
                http) {
            send("DELETE", session, Map.of());
        } catch (InterruptedException interrupted) {
            Thread.currentThread().interrupt();
        }
    }
}
