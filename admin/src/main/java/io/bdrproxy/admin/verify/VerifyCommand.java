package io.bdrproxy.admin.verify;

import io.bdrproxy.admin.cli.ConfigOption;
import io.bdrproxy.admin.config.Settings;
import io.bdrproxy.admin.config.SettingsException;
import io.bdrproxy.replicator.LinkSettings;
import io.bdrproxy.replicator.TableFilter;
import io.bdrproxy.replicator.verify.Member;
import io.bdrproxy.replicator.verify.News;
import io.bdrproxy.replicator.verify.Options;
import io.bdrproxy.replicator.verify.Verifier;
import java.io.PrintWriter;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** {@code bdr-proxy verify}. */
@Command(
        name = "verify",
        description =
                "Compares schemas and rows with the sites under links, while they take writes, and can repair rows."
                        + " Exits with 1 if the sites differ, or if that could not be decided.")
public final class VerifyCommand implements Callable<Integer> {
    private static final int MOST_CONNECTIONS = 64;

    @Mixin
    private ConfigOption config = new ConfigOption();

    @Option(
            names = "--tables",
            paramLabel = "PATTERN",
            split = ",(?=(?:[^`]*`[^`]*`)*[^`]*$)",
            splitSynopsisLabel = ",",
            description = "Only these, such as shop, shop.orders or shop.log_*.")
    private List<String> tables = new ArrayList<>();

    @Option(names = "--sites", paramLabel = "SITE", split = ",", description = "Only these, beside this site.")
    private List<String> sites = new ArrayList<>();

    @Option(names = "--rows-only", description = "Leaves out the comparison of schemas.")
    private boolean rowsOnly;

    @Option(names = "--format", paramLabel = "FORMAT", description = "text (the default) or json.")
    private String format = "text";

    @Option(
            names = "--limit",
            paramLabel = "ROWS",
            description = "How many rows to name for each table; all are counted. Default: 100.")
    private int limit = 100;

    @Option(
            names = "--connections",
            paramLabel = "COUNT",
            description = "How many checksums each server computes at a time. Default: 4.")
    private int connections = 4;

    @Option(
            names = "--wait",
            paramLabel = "SECONDS",
            description = "How long to wait for a link to carry the changes to rows that look different. Default: 60.")
    private int seconds = 60;

    @Option(
            names = "--repair-from",
            paramLabel = "SITE",
            description = "Prints the plan that would give the other sites this one's rows.")
    private @Nullable String right;

    @Option(names = "--apply", description = "Carries that plan out, resumes stopped links, and compares again.")
    private boolean apply;

    @Spec
    private CommandSpec spec = CommandSpec.create();

    @Override
    public Integer call() throws SettingsException {
        checkOptions();
        Settings settings = config.load();
        List<LinkSettings> links = links(settings);
        List<String> names = Stream.concat(
                        Stream.of(settings.site()), links.stream().map(LinkSettings::site))
                .toList();
        require(right == null || names.contains(right), "--repair-from must name one of " + String.join(", ", names));
        PrintWriter out = spec.commandLine().getOut();
        PrintWriter err = spec.commandLine().getErr();
        // The log goes to standard output, where it would spoil the result.
        System.setOut(System.err);
        boolean json = format.equals("json");
        var tally = new Tally(names, limit);
        try (var ticker = new Ticker(err)) {
            Consumer<News> news = told -> {
                ticker.follow(told);
                if (tally.add(told) && (!json || (apply && told instanceof News.Planned))) {
                    Lines.of(told, tally).ifPresent((json ? err : out)::println);
                }
            };
            compare(settings, links, news);
        }
        out.println(json ? Document.of(tally) : Lines.summary(tally, apply));
        out.flush();
        return tally.result().equals("equal") ? 0 : 1;
    }

    private void compare(Settings settings, List<LinkSettings> links, Consumer<News> news) {
        List<Member> members = Members.of(settings, links, news);
        if (members.size() > 1) {
            var options = new Options(
                    tables, rowsOnly, connections, Duration.ofSeconds(seconds), right, apply, settings.scratch());
            List<String> unmatched = Verifier.run(members, options, news);
            require(
                    unmatched.isEmpty(),
                    "--tables: no table that a link carries matches " + String.join(", ", unmatched));
        }
    }

    private void checkOptions() {
        require(List.of("text", "json").contains(format), "--format must be text or json");
        require(limit >= 0 && seconds >= 0, "--limit and --wait cannot be negative");
        require(
                connections >= 1 && connections <= MOST_CONNECTIONS,
                "--connections must be from 1 to " + MOST_CONNECTIONS);
        require(!apply || right != null, "--apply needs --repair-from, which names the site that is right");
        try {
            TableFilter.only(tables);
        } catch (IllegalArgumentException malformed) {
            require(false, "--tables: " + malformed.getMessage());
        }
    }

    private List<LinkSettings> links(Settings settings) {
        for (String site : sites) {
            require(
                    site.equals(settings.site())
                            || settings.links().stream()
                                    .anyMatch(link -> link.site().equals(site)),
                    "--sites: the settings have no link from " + site);
        }
        List<LinkSettings> links = settings.links().stream()
                .filter(link -> sites.isEmpty() || sites.contains(link.site()))
                .toList();
        require(
                !links.isEmpty(),
                "There is no other site to compare with: "
                        + (sites.isEmpty() ? "the settings have no links" : "--sites names none"));
        return links;
    }

    private void require(boolean holds, String otherwise) {
        if (!holds) {
            throw new ParameterException(spec.commandLine(), otherwise);
        }
    }
}
