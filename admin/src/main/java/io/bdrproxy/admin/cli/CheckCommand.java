package io.bdrproxy.admin.cli;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.Logger;
import io.bdrproxy.admin.check.Check;
import io.bdrproxy.admin.check.Report;
import io.bdrproxy.admin.config.SettingsException;
import io.bdrproxy.cluster.consul.Cluster;
import java.util.concurrent.Callable;
import org.slf4j.LoggerFactory;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

@Command(
        name = "check",
        description = "Checks the settings, the server and the grants, and prints the SQL that mends each finding."
                + " Changes nothing. Exits with 1 if there is a problem.")
final class CheckCommand implements Callable<Integer> {
    @Mixin
    private ConfigOption config = new ConfigOption();

    @Spec
    private CommandSpec spec = CommandSpec.create();

    @Override
    public Integer call() throws SettingsException {
        // The report says all that this would log.
        ((Logger) LoggerFactory.getLogger(Cluster.class.getPackageName())).setLevel(Level.OFF);
        Report report = Check.run(config.load());
        report.print(spec.commandLine().getOut());
        return report.passed() ? 0 : 1;
    }
}
