package io.bdrproxy.admin.cli;

import io.bdrproxy.admin.config.SettingsException;
import io.bdrproxy.admin.demo.DemoCommand;
import io.bdrproxy.admin.lint.LintCommand;
import io.bdrproxy.admin.verify.VerifyCommand;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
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
        scope = ScopeType.INHERIT)
public final class Main implements Runnable {
    private static final int WRONG_CALL = 2;
    private static final List<Class<?>> COMMANDS =
            List.of(DemoCommand.class, RunCommand.class, CheckCommand.class, LintCommand.class, VerifyCommand.class);

    @Spec
    private CommandSpec spec = CommandSpec.create();

    public static void main(String[] arguments) {
        System.exit(commandLine(arguments).execute(arguments));
    }

    /** Reading a command's annotations is slow, so the others are left out if the first argument names one. */
    public static CommandLine commandLine(String... arguments) {
        var line = new CommandLine(new Main());
        List<Class<?>> named = COMMANDS.stream()
                .filter(command -> arguments.length > 0
                        && command.getAnnotation(Command.class).name().equals(arguments[0]))
                .toList();
        (named.isEmpty() ? COMMANDS : named).forEach(line::addSubcommand);
        return line.setExpandAtFiles(false)
                .setParameterExceptionHandler((failure, given) -> fail(failure.getCommandLine(), advise(failure)))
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
