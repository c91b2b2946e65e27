package io.bdrproxy.admin.page;

import static io.bdrproxy.admin.page.Element.tag;

import io.bdrproxy.replicator.link.LinkStatus;
import java.time.Duration;
import java.time.InstantSource;
import java.util.List;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;

/** Renders the page. It is whole without its script, which only fetches it again. */
public final class StatusPage implements AutoCloseable {
    private static final Duration SAMPLING = Duration.ofSeconds(1);

    private final InstantSource clock = InstantSource.system();
    private final LagHistory history = new LagHistory();
    private final StatusReader reader;
    private final ScheduledExecutorService sampler = Executors.newSingleThreadScheduledExecutor(
            Thread.ofPlatform().name("lag").daemon().factory());

    public StatusPage(StatusSources sources) {
        this.reader = new StatusReader(sources, history, clock);
        if (!sources.links().isEmpty()) {
            var unused = sampler.scheduleWithFixedDelay(
                    () -> sources.links().forEach(link -> sample(link.get())),
                    0,
                    SAMPLING.toMillis(),
                    TimeUnit.MILLISECONDS);
        }
    }

    private void sample(LinkStatus link) {
        history.add(link.source(), new LagHistory.Sample(clock.instant(), link.lagSeconds()));
    }

    /** It waits a second at most, whatever the databases do. */
    public String render() {
        Status status = reader.read();
        List<Element> alerts = Alerts.of(status);
        Element main = tag("main")
                .add(
                        tag("div", "alerts").with("id", "alerts").add(alerts),
                        Cards.sites(status),
                        Cards.links(status, history),
                        ServersCard.of(status),
                        Cards.ddl(status),
                        Cards.conflicts(status));
        return "<!DOCTYPE html>\n"
                + tag("html")
                        .with("lang", "en")
                        .add(
                                head(status, alerts.size()),
                                tag("body").add(header(status, alerts.size()), main, footer(status)));
    }

    /** The addresses are relative, so that the page works under a prefix, as through {@code kubectl proxy}. */
    private static Element head(Status status, int alerts) {
        return tag("head")
                .add(
                        tag("meta").with("charset", "utf-8"),
                        tag("meta").with("name", "viewport").with("content", "width=device-width, initial-scale=1"),
                        tag("title")
                                .text((alerts == 0 ? "" : "(" + alerts + ") ")
                                        + status.here().name() + " · bdr-proxy"),
                        tag("link").with("rel", "icon").with("href", "icon.svg"),
                        tag("link").with("rel", "stylesheet").with("href", "page.css"),
                        tag("script").with("src", "page.js").with("defer", ""));
    }

    private static Element header(Status status, int alerts) {
        Element verdict = alerts == 0
                ? tag("span", "state running").text("All is well")
                : tag("span", "state stopped")
                        .text(alerts + (alerts == 1 ? " thing needs" : " things need") + " attention");
        Element facts = tag("dl", "facts")
                .add(fact("Role", status.here().roleInWords()))
                .add(fact(
                        "This process",
                        status.drained() ? "drained" : status.health().ready() ? "ready" : "not ready"));
        status.sessions().ifPresent(open -> facts.add(fact("Sessions", Long.toString(open))));
        return tag("header")
                .with("id", "header")
                .add(
                        tag("div", "title")
                                .add(
                                        tag("p", "product").text("bdr-proxy"),
                                        tag("h1").text(status.here().name()),
                                        verdict),
                        facts);
    }

    private static Element fact(String name, String value) {
        return tag("div").add(tag("dt").text(name), tag("dd").text(value));
    }

    private static Element footer(Status status) {
        return tag("footer")
                .with("id", "footer")
                .add(
                        tag("p").text("As of ")
                                .add(Figures.time(status.time(), status.time()))
                                .text(" UTC. Row values and literals are left out; ADMIN SHOW BDR has them."),
                        tag("nav")
                                .add(
                                        tag("a").with("href", "metrics").text("Metrics"),
                                        tag("a").with("href", "readyz").text("Readiness")));
    }

    @Override
    public void close() {
        sampler.shutdownNow();
    }
}
