package io.bdrproxy.it.harness;

import io.bdrproxy.admin.sandbox.Loopback;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.yaml.snakeyaml.DumperOptions;
import org.yaml.snakeyaml.Yaml;

/** A settings file in the making, from {@link Proxy#on}. It starts as site {@code east} on free loopback ports. */
public final class ProxyConfiguration {
    public static final String SERVICE_USER = "bdr";
    public static final String SERVICE_PASSWORD = "service-Secret-7391";

    private final Database database;
    private final Map<String, Object> settings = new LinkedHashMap<>();
    private final Map<String, String> environment = new LinkedHashMap<>();

    private Function<String[], Command> program = Command::bdrProxy;

    ProxyConfiguration(Database database) {
        this.database = database;
        set("site", "east");
        set("listen", Loopback.HOST + ":" + Loopback.freePort());
        set("http", Loopback.HOST + ":" + Loopback.freePort());
        set("backend.address", database.server().address().toString());
        set("backend.user", SERVICE_USER);
        set("backend.password", SERVICE_PASSWORD);
    }

    /** Sets a key such as {@code tls.certificate} to a text, number, boolean, path, list or map; null removes it. */
    @SuppressWarnings("unchecked")
    public ProxyConfiguration set(String key, Object value) {
        List<String> path = List.of(key.split("\\.", -1));
        Map<String, Object> section = settings;
        for (String name : path.subList(0, path.size() - 1)) {
            section = (Map<String, Object>) section.computeIfAbsent(name, absent -> new LinkedHashMap<>());
        }
        section.compute(path.getLast(), (name, old) -> value instanceof Path file ? file.toString() : value);
        return this;
    }

    /** Sets a variable for the process. {@code BDR_JAVA_OPTS} replaces the option that turns leak detection on. */
    public ProxyConfiguration environment(String name, String value) {
        environment.put(name, value);
        return this;
    }

    /** Replaces {@link Command#bdrProxy}, as with another copy of the program. */
    public ProxyConfiguration program(Function<String[], Command> other) {
        program = other;
        return this;
    }

    /** Creates the service account, if it is not there, with no more than a proxy needs. {@link #start} does so too. */
    public ProxyConfiguration createServiceAccount() throws SQLException {
        database.createUser(SERVICE_USER, SERVICE_PASSWORD, "SELECT, PROCESS ON *.*", "ALL ON `_bdr`.*");
        return this;
    }

    /** Writes the file, for a command such as {@code check}. */
    public Path writeTo(Path directory) {
        var options = new DumperOptions();
        options.setSplitLines(false);
        try {
            return Files.writeString(directory.resolve("bdr-proxy.yaml"), new Yaml(options).dumpAsMap(settings));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Creates the service account, starts the program and waits until it is ready. */
    public Proxy start() throws SQLException {
        Proxy proxy = createServiceAccount().launch();
        try {
            proxy.awaitReady();
            return proxy;
        } catch (AssertionError e) {
            proxy.discard();
            throw e;
        }
    }

    /** Only starts the program: it neither touches the database nor waits. */
    public Proxy launch() {
        return new Proxy(this);
    }

    /** The same settings, on other ports. */
    ProxyConfiguration copy() {
        var copy = new ProxyConfiguration(database);
        Map<String, Object> others = new Yaml().load(new Yaml().dumpAsMap(settings));
        others.keySet().removeAll(List.of("listen", "http"));
        copy.settings.putAll(others);
        copy.environment.putAll(environment);
        return copy;
    }

    boolean has(String key) {
        return settings.containsKey(key);
    }

    Database database() {
        return database;
    }

    int port(String key) {
        String address = settings.get(key).toString();
        return Integer.parseInt(address.substring(address.lastIndexOf(':') + 1));
    }

    Command command(Path directory) {
        Command command = program.apply(
                new String[] {"run", "--config", writeTo(directory).toString()});
        environment.forEach(command::environment);
        return command;
    }
}
