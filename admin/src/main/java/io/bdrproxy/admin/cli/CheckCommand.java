package io.bdrproxy.admin.cli;

import io.bdrproxy.admin.check.Check;
import io.bdrproxy.admin.check.Report;
import io.bdrproxy.admin.config.SettingsException;
import java.util.concurrent.Callable;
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
        Report report = Check.run(config.load());
        report.print(spec.commandLine().getOut());
        return report.passed() ? 0 : 1;
    }
}
