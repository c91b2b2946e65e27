package io.bdrproxy.admin.page;

import static io.bdrproxy.admin.page.Element.tag;

import io.bdrproxy.cluster.consul.SiteView;
import io.bdrproxy.cluster.link.LinkState;
import java.util.ArrayList;
import java.util.List;

/** What needs an operator, each with its reason and the statements that mend it. */
final class Alerts {
    private Alerts() {}

    static List<Element> of(Status status) {
        List<Element> alerts = new ArrayList<>();
        String site = status.here().name();
        if (status.drained()) {
            alerts.add(
                    alert("paused", "The site is drained", "Its proxies are unready, and let only administrators in.")
                            .add(remedies(site, List.of(remedy("ADMIN RESUME BDR SITE", "puts it back in service")))));
        } else if (!status.health().detail().isEmpty()) {
            boolean ready = status.health().ready();
            alerts.add(alert(
                    ready ? "paused" : "stopped",
                    ready ? "This process is limited" : "This process is not ready",
                    status.health().detail()));
        }
        if (status.records() == null
                && (status.drained() || status.health().detail().isEmpty())) {
            alerts.add(alert("stopped", "The database cannot be read", status.problem()));
        }
        SiteView election = status.election();
        if (election != null) {
            alerts.addAll(of(election));
        }
        status.flows().stream().filter(Flow::needsAttention).map(Alerts::of).forEach(alerts::add);
        for (Status.Place other : status.sites()) {
            if (!other.problem().isEmpty()) {
                alerts.add(alert("disconnected", "The links into " + other.name() + " are not known", other.problem()));
            }
        }
        return alerts;
    }

    static List<Element> of(SiteView election) {
        List<Element> alerts = new ArrayList<>();
        if (!election.problem().isEmpty()) {
            alerts.add(alert("stopped", "Consul needs attention", election.problem()));
        } else if (election.servers().stream().noneMatch(SiteView.Server::master)) {
            alerts.add(alert("stopped", "The site has no master", election.reason()));
        }
        for (SiteView.Server server : election.servers()) {
            if (ServersCard.isOut(server)) {
                alerts.add(alert("paused", "The server " + server.name() + ": " + server.state(), server.detail()));
            }
        }
        return alerts;
    }

    private static Element of(Flow flow) {
        boolean running = flow.state() == LinkState.RUNNING;
        Element alert = alert(
                running ? "paused" : flow.state().label(),
                "The link " + flow.title() + " is "
                        + (running
                                ? Figures.span(flow.lag()) + " behind"
                                : flow.state().label()),
                flow.reason() + (flow.stoppedAt().isEmpty() ? "" : " It stands at " + flow.stoppedAt() + "."));
        List<Element> remedies = remediesOf(flow);
        return remedies.isEmpty() ? alert : alert.add(remedies(flow.target(), remedies));
    }

    private static List<Element> remediesOf(Flow flow) {
        String link = " BDR LINK " + flow.source();
        if (flow.state() == LinkState.PAUSED) {
            return List.of(remedy("ADMIN RESUME" + link, "ends the pause"));
        }
        if (flow.state() != LinkState.STOPPED) {
            return List.of();
        }
        if (!flow.positioned()) {
            return List.of(remedy("ADMIN START" + link + " AT '<gtids>'", "gives it a position"));
        }
        Element resume = remedy("ADMIN RESUME" + link, "tries again, once the cause is mended");
        return flow.stoppedAt().isEmpty()
                ? List.of(resume)
                : List.of(
                        remedy("ADMIN SHOW BDR LINKS", "gives the whole error"),
                        resume,
                        remedy("ADMIN REPLACE" + link + " WITH '<sql>'", "runs your SQL in the transaction's place"),
                        remedy("ADMIN SKIP" + link, "drops the transaction, so the sites may differ"));
    }

    private static Element alert(String kind, String title, String reason) {
        return tag("section", "alert " + kind)
                .add(tag("div", "reason").add(tag("h2").text(title), tag("p").text(reason)));
    }

    private static Element remedies(String site, List<Element> remedies) {
        return tag("div", "remedies")
                .add(tag("h3").text("Through a proxy of " + site), tag("dl").add(remedies));
    }

    private static Element remedy(String statement, String effect) {
        return tag("div")
                .add(tag("dt").add(tag("code").text(statement + ";")), tag("dd").text(effect));
    }
}
