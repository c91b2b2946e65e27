package io.bdrproxy.it.deploy;

import io.bdrproxy.admin.sandbox.Certificates;
import io.bdrproxy.admin.sandbox.Loopback;
import io.bdrproxy.it.harness.Command;
import io.bdrproxy.it.harness.Running;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;

/** A real kube-apiserver with its etcd, on loopback. It has no nodes, so it judges manifests and runs nothing. */
final class ApiServer implements AutoCloseable {
    private final Path directory;
    private final List<Running> processes = new ArrayList<>();

    ApiServer(Path directory) {
        this.directory = directory;
    }

    void start() throws IOException {
        Certificates tls = Certificates.create(directory);
        String token = UUID.randomUUID().toString();
        String etcd = "http://" + Loopback.HOST + ":" + Loopback.freePort();
        String peer = "http://" + Loopback.HOST + ":" + Loopback.freePort();
        String server = "https://" + Loopback.HOST + ":" + Loopback.freePort();
        Files.writeString(directory.resolve("config"), """
                apiVersion: v1
                kind: Config
                current-context: test
                clusters: [{name: test, cluster: {server: '%s', certificate-authority: '%s'}}]
                users: [{name: test, user: {token: '%s'}}]
                contexts: [{name: test, context: {cluster: test, user: test}}]
                """.formatted(server, tls.authority(), token));
        processes.add(Command.tool(
                        "etcd",
                        "--data-dir=" + directory.resolve("etcd"),
                        "--listen-client-urls=" + etcd,
                        "--advertise-client-urls=" + etcd,
                        "--listen-peer-urls=" + peer,
                        "--initial-advertise-peer-urls=" + peer,
                        "--initial-cluster=default=" + peer)
                .start());
        processes.add(Command.tool(
                        "kube-apiserver",
                        "--etcd-servers=" + etcd,
                        "--bind-address=" + Loopback.HOST,
                        "--advertise-address=" + Loopback.HOST,
                        "--secure-port=" + server.substring(server.lastIndexOf(':') + 1),
                        "--endpoint-reconciler-type=none",
                        "--service-cluster-ip-range=10.96.0.0/24",
                        "--tls-cert-file=" + tls.certificate(),
                        "--tls-private-key-file=" + tls.key(),
                        "--service-account-issuer=" + server,
                        "--service-account-key-file=" + tls.key(),
                        "--service-account-signing-key-file=" + tls.key(),
                        "--token-auth-file="
                                + Files.writeString(directory.resolve("tokens"), token + ",test,test,system:masters\n"))
                .timeout(Duration.ofMinutes(2))
                .start());
        processes
                .getLast()
                .awaitUntil(
                        "it is ready",
                        () -> kubectl("get", "--raw=/readyz").run().exitCode() == 0);
    }

    Command kubectl(String... arguments) {
        return client("kubectl")
                .arguments("--cache-dir=" + directory.resolve("cache"), "--warnings-as-errors")
                .arguments(arguments);
    }

    Command helm(String... arguments) {
        return client("helm").arguments(arguments);
    }

    private Command client(String name) {
        return Command.tool(name)
                .environment("KUBECONFIG", directory.resolve("config").toString())
                .environment("HOME", directory.toString());
    }

    @Override
    public void close() {
        processes.reversed().forEach(Running::close);
    }
}
