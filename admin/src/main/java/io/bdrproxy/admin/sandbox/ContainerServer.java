package io.bdrproxy.admin.sandbox;

import com.github.dockerjava.api.DockerClient;
import com.github.dockerjava.api.model.ExposedPort;
import com.github.dockerjava.api.model.PortBinding;
import com.github.dockerjava.api.model.Ports;
import com.github.dockerjava.api.model.Ulimit;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.function.Consumer;
import org.testcontainers.DockerClientFactory;
import org.testcontainers.containers.GenericContainer;
import org.testcontainers.containers.wait.strategy.Wait;
import org.testcontainers.images.RemoteDockerImage;
import org.testcontainers.utility.DockerImageName;
import org.testcontainers.utility.MountableFile;

/** A server from its official image. Testcontainers removes the container if this JVM dies. */
final class ContainerServer implements ServerProcess {
    private static final int PORT = 3306;
    private static final String CERTIFICATES = "/etc/bdr-sandbox";

    private final GenericContainer<?> container;

    ContainerServer(ServerPlan plan) {
        container =
                new GenericContainer<>(DockerImageName.parse(plan.distribution().image()));
        plan.distribution().imageEnvironment(plan.rootPassword()).forEach(container::addEnv);
        container.setCommand(plan.arguments(CERTIFICATES).toArray(String[]::new));
        container.addExposedPort(PORT);
        Certificates certificates = plan.certificates();
        for (Path file : List.of(certificates.authority(), certificates.certificate(), certificates.key())) {
            // Readable by the image's own user.
            container.withCopyFileToContainer(
                    MountableFile.forHostPath(file, 0644), CERTIFICATES + "/" + file.getFileName());
        }
        // A fixed port, since Docker would choose another at each restart, and on every interface.
        PortBinding binding = new PortBinding(
                Ports.Binding.bindIpAndPort(
                        plan.address().host(), plan.address().port()),
                ExposedPort.tcp(PORT));
        Ulimit fileSize = new Ulimit("fsize", ServerPlan.FILE_SIZE_LIMIT, ServerPlan.FILE_SIZE_LIMIT);
        container.withCreateContainerCmdModifier(command -> Objects.requireNonNull(command.getHostConfig())
                .withPortBindings(binding)
                .withUlimits(List.of(fileSize)));
        // The image first runs a server without a port, which logs "port: 0".
        container.setWaitStrategy(
                Wait.forLogMessage(".*port: " + PORT + "\\s.*", 1).withStartupTimeout(Duration.ofMinutes(3)));
        plan.scratch().onClose(container::stop);
    }

    static boolean engineRuns() {
        return DockerClientFactory.instance().isDockerAvailable();
    }

    static void pull(String image, Consumer<String> progress) {
        progress.accept("Getting the Docker image " + image + " (the first time, this can take minutes)");
        try {
            new RemoteDockerImage(DockerImageName.parse(image)).get();
        } catch (RuntimeException e) {
            throw new SandboxException("Docker cannot get " + image, e);
        }
    }

    @Override
    public void start() {
        try {
            if (container.getContainerId() == null) {
                container.start();
            } else {
                docker().startContainerCmd(container.getContainerId()).exec();
            }
        } catch (RuntimeException e) {
            throw new SandboxException("Docker cannot start the server", e);
        }
    }

    @Override
    public boolean isRunning() {
        return container.isRunning();
    }

    @Override
    public void stop() {
        if (isRunning()) {
            docker().stopContainerCmd(container.getContainerId())
                    .withTimeout(60)
                    .exec();
        }
    }

    @Override
    public void kill() {
        if (isRunning()) {
            docker().killContainerCmd(container.getContainerId()).exec();
        }
    }

    @Override
    public String log() {
        return container.getLogs();
    }

    @Override
    public OptionalLong pid() {
        return OptionalLong.empty();
    }

    private DockerClient docker() {
        return container.getDockerClient();
    }
}
