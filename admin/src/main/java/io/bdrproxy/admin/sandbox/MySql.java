package io.bdrproxy.admin.sandbox;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Oracle's MySQL, of one release series. */
record MySql(String series) implements Distribution {
    MySql {
        if (!List.of("8.0", "8.4", "9").contains(series)) {
            throw new SandboxException("bdr.mysql must be 8.0, 8.4 or 9, not '" + series + "'");
        }
    }

    @Override
    public String name() {
        return "MySQL " + series;
    }

    @Override
    public String server() {
        return "mysqld";
    }

    @Override
    public boolean recognises(String version) {
        return version.contains(" Ver " + series + ".") && !version.contains("MariaDB");
    }

    @Override
    public Download download() {
        return new CondaDownload("mysql-" + series, List.of("mysql-server=" + series, "mysql-client=" + series));
    }

    @Override
    public String advice() {
        return "install " + name() + ", Docker or micromamba";
    }

    @Override
    public String image() {
        return "mysql:" + series;
    }

    @Override
    public Map<String, String> imageEnvironment(String rootPassword) {
        return Map.of("MYSQL_ROOT_PASSWORD", rootPassword, "MYSQL_ROOT_HOST", "%", "MYSQL_INITDB_SKIP_TZINFO", "1");
    }

    @Override
    public List<String> initialize(Installation installation, Path data, List<String> storageOptions) {
        List<String> command = installation.command(server());
        command.addAll(List.of(
                "--no-defaults",
                "--initialize-insecure",
                "--basedir=" + installation.base(),
                "--datadir=" + data,
                "--auto-generate-certs=OFF",
                "--innodb-flush-log-at-trx-commit=0",
                "--innodb-doublewrite=0"));
        command.addAll(storageOptions);
        return command;
    }

    @Override
    public List<String> options(ServerOptions options) {
        List<String> result = new ArrayList<>(List.of(
                "--gtid-mode=ON",
                "--enforce-gtid-consistency=ON",
                "--binlog-row-metadata=FULL",
                "--auto-generate-certs=OFF",
                "--loose-mysqlx=OFF",
                "--loose-innodb-redo-log-capacity=64M"));
        if (series.equals("8.4")) {
            result.add("--mysql-native-password=ON");
        }
        if (!options.tls()) {
            result.add("--tls-version=");
        }
        return result;
    }

    @Override
    public List<String> pluginDirectories() {
        return List.of("lib/plugin", "lib/mysql/plugin", "lib64/mysql/plugin");
    }
}
