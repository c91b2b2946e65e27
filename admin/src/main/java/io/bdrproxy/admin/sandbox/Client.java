package io.bdrproxy.admin.sandbox;

import java.util.List;

/** The servers' own client programs. */
public enum Client {
    MYSQL(ServerKind.MYSQL, "mysql"),
    MYSQLDUMP(ServerKind.MYSQL, "mysqldump"),
    MYSQLBINLOG(ServerKind.MYSQL, "mysqlbinlog"),
    MARIADB(ServerKind.MARIADB, "mariadb"),
    MARIADB_DUMP(ServerKind.MARIADB, "mariadb-dump"),
    MARIADB_BINLOG(ServerKind.MARIADB, "mariadb-binlog"),
    MARIADB_CLIENT_TEST(ServerKind.MARIADB, "mariadb-client-test");

    private final ServerKind kind;
    private final String program;

    Client(ServerKind kind, String program) {
        this.kind = kind;
        this.program = program;
    }

    /** The interactive client of a kind of server. */
    public static Client shell(ServerKind kind) {
        return kind == ServerKind.MYSQL ? MYSQL : MARIADB;
    }

    public static Client dump(ServerKind kind) {
        return kind == ServerKind.MYSQL ? MYSQLDUMP : MARIADB_DUMP;
    }

    List<String> command(Cache cache) {
        Distribution distribution = kind.distribution();
        Download download = this == MARIADB_CLIENT_TEST
                ? new AptDownload("mariadb-test", List.of("mariadb-test", "libmariadb3"))
                : distribution.download();
        Installation installation =
                Installation.installed(program, distribution).orElseGet(() -> cache.get(download));
        List<String> command = installation.command(program);
        command.add("--no-defaults");
        // An unpacked MariaDB client would look for ed25519 and caching_sha2_password below /usr.
        List<String> plugins = installation.libraries().stream()
                .map(libraries -> libraries.resolve("libmariadb3/plugin").toString())
                .toList();
        installation.directory(plugins).ifPresent(directory -> command.add("--plugin-dir=" + directory));
        return List.copyOf(command);
    }

    @Override
    public String toString() {
        return program;
    }
}
