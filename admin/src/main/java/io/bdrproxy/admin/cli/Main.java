package io.bdrproxy.admin.cli;

import io.bdrproxy.admin.config.SettingsException;
import io.bdrproxy.admin.demo.DemoCommand;
import io.bdrproxy.admin.lint.LintCommand;
import io.bdrproxy.admin.verify.VerifyCommand;
import java.io.IOException;
import java.io.InputStream;
import java.util.Objects;
import java.util.Properties;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.IVersionProvider;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ScopeType;
import picocli.CommandLine.Spec;
import picocli.CommandLine.UnmatchedArgumentException;

/** The program's entry point. */
@Command(
        name = "bdr-proxy",
        description =
                "Lets several MySQL or MariaDB sites take writes at once: a proxy that refuses unsafe schema changes"
                        + " and follows the master, and links that carry changes between the sites.",
        synopsisSubcommandLabel = "COMMAND",
        footer = "%nExit codes: 0 success, 1 a finding, 2 a wrong call or a bad file.",
        mixinStandardHelpOptions = true,
        versionProvider = Main.Version.class,
        scope = ScopeType.INHERIT,
        subcommands = {DemoCommand.class, RunCommand.class, CheckCommand.class, LintCommand.class, VerifyCommand.class})
public final class Main implements Runnable {
    private static final int WRONG_CALL = 2;

    @Spec
    private CommandSpec spec = CommandSpec.create();

    public static void main(String[] arguments) {
        System.exit(commandLine().execute(arguments));
    }

    static CommandLine commandLine() {
        return new CommandLine(new Main())
                .setExpandAtFiles(false)
                .setParameterExceptionHandler((failure, arguments) -> fail(failure.getCommandLine(), advise(failure)))
                .setExecutionExceptionHandler((failure, command, parsed) -> {
                    if (failure instanceof SettingsException || failure instanceof IOException) {
                        return fail(command, String.valueOf(failure.getMessage()));
                    }
                    throw failure;
                });
    }

    @Override
    public void run() {
        throw new ParameterException(
                spec.commandLine(),
                "Missing command: give one of "
                        + String.join(", ", spec.subcommands().keySet()));
    }

    private static String advise(ParameterException failure) {
        if (failure instanceof UnmatchedArgumentException unmatched
                && !unmatched.getSuggestions().isEmpty()) {
            return failure.getMessage() + "; did you mean '"
                    + unmatched.getSuggestions().getFirst() + "'?";
        }
        return failure.getMessage() + "; see '"
                + failure.getCommandLine().getCommandSpec().qualifiedName() + " --help'";
    }

    private static int fail(CommandLine command, String message) {
        command.getErr().println("bdr-proxy: " + message.replaceAll("\\R", " "));
        command.getErr().flush();
        return WRONG_CALL;
    }

    /** The version that the build wrote. */
    static final class Version implements IVersionProvider {
        @Override
        public String[] getVersion() throws IOException {
            var build = new Properties();
            try (InputStream input = Objects.requireNonNull(Main.class.getResourceAsStream("build.properties"))) {
                build.load(input);
            }
            return new String[] {"bdr-proxy " + build.getProperty("version")};
        }
    }
}
