package io.bdrproxy.it.harness;

import java.sql.SQLException;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** A {@link Mesh} in the making, from {@link Mesh#of} or {@link Mesh#on}. */
public final class MeshConfiguration {
    private final Mesh mesh;
    private final Map<String, ProxyConfiguration> processes = new LinkedHashMap<>();

    /** By target, then by source. */
    private final Map<String, Map<String, Map<String, Object>>> links = new LinkedHashMap<>();

    private boolean managed;
    private boolean roles = true;

    MeshConfiguration(Mesh mesh, List<Database> servers) {
        this.mesh = mesh;
        for (Database server : servers) {
            String site = Mesh.NAMES.get(processes.size());
            processes.put(site, Proxy.on(server).set("site", site));
            links.put(site, new LinkedHashMap<>());
        }
        links.forEach((target, sources) -> processes.forEach((source, process) -> {
            if (!source.equals(target)) {
                sources.put(source, new LinkedHashMap<>(linkFrom(source, process.database())));
            }
        }));
    }

    /** An entry of {@code links}, for a process that a test configures itself. */
    public static Map<String, Object> linkFrom(String site, Database server) {
        return Map.of(
                "site",
                site,
                "address",
                server.server().address().toString(),
                "user",
                ProxyConfiguration.SERVICE_USER,
                "password",
                ProxyConfiguration.SERVICE_PASSWORD);
    }

    /** A site's server: to fill it before the links start, say. */
    public Database database(String site) {
        return processes.get(site).database();
    }

    /** Gives the service accounts only what a managed service can grant. */
    public MeshConfiguration managed() {
        managed = true;
        return this;
    }

    /** Leaves every role unset. */
    public MeshConfiguration withoutRoles() {
        roles = false;
        return this;
    }

    /** Sets how long the mesh's waits last, in place of 30 seconds. */
    public MeshConfiguration patience(Duration limit) {
        mesh.setPatience(limit);
        return this;
    }

    /** Changes a site's settings or environment: {@code process("west", west -> west.set("listen", null))}. */
    public MeshConfiguration process(String site, Consumer<ProxyConfiguration> change) {
        change.accept(processes.get(site));
        return this;
    }

    /** The same at every site. */
    public MeshConfiguration processes(Consumer<ProxyConfiguration> change) {
        processes.values().forEach(change);
        return this;
    }

    /** Sets a key of the link from one site to another. A list for {@code include} must hold {@link Mesh#MARKERS}. */
    public MeshConfiguration link(String source, String target, String key, Object value) {
        links.get(target).get(source).put(key, value);
        return this;
    }

    /** The same on every link. */
    public MeshConfiguration links(String key, Object value) {
        links.values().forEach(sources -> sources.values().forEach(link -> link.put(key, value)));
        return this;
    }

    public MeshConfiguration withoutLink(String source, String target) {
        links.get(target).remove(source);
        return this;
    }

    /**
     * Creates the service accounts and the markers' table where they are missing. Starting does so too; call it first
     * if a dump or a position is to be taken after these writes.
     */
    public MeshConfiguration prepareServers() throws SQLException {
        for (ProxyConfiguration process : processes.values()) {
            MeshServer.prepare(process.database(), managed);
        }
        return this;
    }

    /** Starts the processes, waits until every link has started by itself, sets the roles and lets the links catch up. */
    public Mesh start() throws SQLException {
        try {
            launch();
            mesh.sites().forEach(MeshSite::awaitReady);
            if (roles) {
                for (MeshSite site : mesh.sites()) {
                    site.root().execute("ADMIN SET BDR ROLE " + site.usualRole());
                }
            }
            mesh.awaitCaughtUp();
            return mesh;
        } catch (SQLException | AssertionError | RuntimeException failure) {
            mesh.discard();
            throw failure;
        }
    }

    /** For links that are not expected to start by themselves: waits only until the ports are open, and sets no role. */
    public Mesh launch() throws SQLException {
        prepareServers();
        processes.forEach((site, process) -> {
            process.set("links", List.copyOf(links.get(site).values()));
            mesh.add(new MeshSite(
                    mesh, site, process, List.copyOf(links.get(site).keySet())));
        });
        mesh.sites().forEach(site -> site.proxy().awaitLive());
        return mesh;
    }
}
