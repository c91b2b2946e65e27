package io.bdrproxy.admin.sandbox;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** MariaDB, in the version that the system has or its packages offer. */
record MariaDb() implements Distribution {
    @Override
    public String name() {
        return "MariaDB";
    }

    @Override
    public String server() {
        return "mariadbd";
    }

    @Override
    public boolean recognises(String version) {
        return version.contains("MariaDB");
    }

    @Override
    public Download download() {
        // libmariadb3 holds the client's login plugins.
        return new AptDownload(
                "mariadb",
                List.of(
                        "mariadb-server-core",
                        "mariadb-server",
                        "mariadb-client-core",
                        "mariadb-client",
                        "libmariadb3"));
    }

    @Override
    public String advice() {
        return "install MariaDB or Docker, or use a system with apt-get";
    }

    @Override
    public String image() {
        return "mariadb:10.11";
    }

    @Override
    public Map<String, String> imageEnvironment(String rootPassword) {
        return Map.of(
                "MARIADB_ROOT_PASSWORD", rootPassword, "MARIADB_ROOT_HOST", "%", "MARIADB_INITDB_SKIP_TZINFO", "1");
    }

    @Override
    public List<String> initialize(Installation installation, Path data, List<String> storageOptions) {
        List<String> command = installation.command("mariadb-install-db");
        command.addAll(List.of(
                "--no-defaults",
                "--basedir=" + installation.base(),
                "--datadir=" + data,
                "--auth-root-authentication-method=socket",
                "--auth-root-socket-user=root",
                "--skip-name-resolve",
                "--skip-test-db",
                "--innodb-log-file-size=32M"));
        command.addAll(storageOptions);
        return command;
    }

    @Override
    public List<String> options(ServerOptions options) {
        List<String> result = new ArrayList<>(List.of(
                "--binlog-format=ROW",
                "--binlog-row-metadata=FULL",
                "--log-slave-updates",
                "--innodb-log-file-size=32M",
                "--key-buffer-size=8M",
                "--aria-pagecache-buffer-size=16M"));
        if (!options.tls()) {
            result.add("--skip-ssl");
        }
        return result;
    }

    @Override
    public List<String> pluginDirectories() {
        return List.of("lib/mysql/plugin", "lib/mariadb/plugin", "lib64/mariadb/plugin", "lib/plugin");
    }
}
