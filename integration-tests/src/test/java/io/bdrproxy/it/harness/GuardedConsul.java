package io.bdrproxy.it.harness;

import static org.awaitility.Awaitility.await;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import io.bdrproxy.admin.sandbox.Certificates;
import io.bdrproxy.admin.sandbox.Loopback;
import io.bdrproxy.admin.sandbox.SandboxConsul;
import io.bdrproxy.admin.sandbox.Scratch;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.List;
import java.util.UUID;

/** A Consul that also speaks HTTPS, and denies all that a token's policy does not allow. */
public final class GuardedConsul implements AutoCloseable {
    private static final HttpClient HTTP =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

    private final Scratch scratch = Scratch.create();
    private final Certificates certificates = Certificates.create(scratch.directory());
    private final String management = UUID.randomUUID().toString();
    private final int httpsPort = Loopback.freePort();
    private final SandboxConsul consul = Needs.consul(
            "acl { enabled = true, default_policy = \"deny\", tokens { master = \"" + management + "\" } }",
            "ports { https = " + httpsPort + " }",
            "cert_file = \"" + certificates.certificate() + "\"",
            "key_file = \"" + certificates.key() + "\"");

    /** The least for a process with no agent. The root is such as {@code bdr/shop}. */
    public static String followerRules(String root) {
        return "key_prefix \"" + root + "/\" { policy = \"read\" }\n";
    }

    /** The least for an agent of the site. */
    public static String agentRules(String root, String site) {
        return followerRules(root) + """
                key_prefix "%1$s/config" { policy = "write" }
                key_prefix "%1$s/sites/%2$s/" { policy = "write" }
                session_prefix "" { policy = "write" }
                """.formatted(root, site);
    }

    public SandboxConsul server() {
        return consul;
    }

    public String https() {
        return "https://" + Loopback.HOST + ":" + httpsPort;
    }

    /** Makes the process find its master here, by HTTPS, in the cluster of this name. */
    public ProxyConfiguration followedBy(ProxyConfiguration process, String cluster, String token) {
        return process.set("backend.address", null)
                .set("consul.addresses", List.of(https()))
                .set("consul.tls.ca", certificates.authority())
                .set("consul.cluster", cluster)
                .set("consul.token", token);
    }

    /** A new token with a policy of these rules. */
    public String token(String rules) {
        var policy = new JsonObject();
        String name = UUID.randomUUID().toString();
        policy.addProperty("Name", name);
        policy.addProperty("Rules", rules);
        send("acl/policy", policy.toString());
        String token = send("acl/token", "{\"Policies\": [{\"Name\": \"" + name + "\"}]}");
        return JsonParser.parseString(token).getAsJsonObject().get("SecretID").getAsString();
    }

    public void put(String key, String value) {
        send("kv/" + key, value);
    }

    public String get(String key) {
        return send("kv/" + key + "?raw", null);
    }

    /** Tokens work a moment after Consul has a leader. */
    private String send(String path, String body) {
        HttpRequest.Builder request = HttpRequest.newBuilder(URI.create(consul.address() + "/v1/" + path))
                .header("X-Consul-Token", management);
        if (body != null) {
            request.PUT(HttpRequest.BodyPublishers.ofString(body));
        }
        return await().pollDelay(Duration.ZERO)
                .until(
                        () -> HTTP.send(request.build(), HttpResponse.BodyHandlers.ofString()),
                        response -> response.statusCode() == 200)
                .body();
    }

    @Override
    public void close() {
        consul.close();
        scratch.close();
    }
}
