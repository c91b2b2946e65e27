package io.bdrproxy.admin.sandbox;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** All that differs between MySQL and MariaDB in getting a server and starting it. */
sealed interface Distribution permits MySql, MariaDb {
    String name();

    /** The server's file name. */
    String server();

    /** Whether a program that answers {@code --version} with this text belongs to this distribution. */
    boolean recognises(String version);

    /** A build with the server and its clients. */
    Download download();

    /** What a person can install to have this server. */
    String advice();

    String image();

    Map<String, String> imageEnvironment(String rootPassword);

    /** The command that fills an empty data directory, leaving one account: root@localhost. */
    List<String> initialize(Installation installation, Path data, List<String> storageOptions);

    /** This distribution's own server options. */
    List<String> options(ServerOptions options);

    /** Where below an installation the server's plugins may be. */
    List<String> pluginDirectories();
}
