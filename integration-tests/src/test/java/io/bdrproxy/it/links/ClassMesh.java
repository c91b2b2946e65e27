package io.bdrproxy.it.links;

import static org.junit.jupiter.api.Assertions.assertAll;

import io.bdrproxy.admin.sandbox.ServerKind;
import io.bdrproxy.admin.sandbox.ServerOptions;
import io.bdrproxy.it.harness.Database;
import io.bdrproxy.it.harness.Mesh;
import io.bdrproxy.it.harness.MeshConfiguration;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.extension.AfterAllCallback;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/** A mesh of each kind for all the tests of one class. A test that fails leaves the next one a new mesh. */
final class ClassMesh implements AfterEachCallback, AfterAllCallback {
    /** Describes the mesh on these servers. */
    interface Settings {
        MeshConfiguration apply(MeshConfiguration usual) throws SQLException;
    }

    private final Function<String, ServerOptions> options;
    private final Settings settings;
    private final Map<ServerKind, Mesh> meshes = new EnumMap<>(ServerKind.class);
    private final List<Database> servers = new ArrayList<>();

    /** @param options of a site's server, by the site's name */
    ClassMesh(Function<String, ServerOptions> options, Settings settings) {
        this.options = options;
        this.settings = settings;
    }

    Mesh of(ServerKind kind) throws SQLException {
        if (!meshes.containsKey(kind)) {
            Database[] pair = Stream.of("east", "west")
                    .parallel()
                    .map(site -> Database.start(kind, options.apply(site)))
                    .toArray(Database[]::new);
            servers.addAll(List.of(pair));
            meshes.put(kind, settings.apply(Mesh.on(pair)).start());
        }
        return meshes.get(kind);
    }

    @Override
    public void afterEach(ExtensionContext context) {
        if (context.getExecutionException().isPresent()) {
            afterAll(context);
        }
    }

    @Override
    public void afterAll(ExtensionContext context) {
        try {
            assertAll(meshes.values().stream().map(mesh -> mesh::close));
        } finally {
            servers.forEach(Database::close);
            servers.clear();
            meshes.clear();
        }
    }
}
