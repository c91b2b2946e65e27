package io.bdrproxy.admin.page;

import static io.bdrproxy.admin.page.Element.tag;

import io.bdrproxy.cluster.consul.SiteView;
import io.bdrproxy.cluster.service.Address;
import io.bdrproxy.cluster.topology.Access;
import io.bdrproxy.cluster.topology.BackendStatus;
import io.bdrproxy.cluster.topology.Handover;
import io.bdrproxy.cluster.topology.Snapshot;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/** Which of the site's servers is the master, and why. */
final class ServersCard {
    private ServersCard() {}

    static Element of(Status status) {
        BackendStatus backend = status.backend();
        Snapshot snapshot = backend.snapshot();
        SiteView election = status.election();
        Element card = Cards.card("servers", "Servers of " + status.here().name(), "");

        card.add(election == null ? List.of(tag("div", "servers").add(inUse(backend))) : elected(election));
        if (snapshot.access() != Access.OPEN
                && (election == null || !election.reason().equals(snapshot.reason()))) {
            card.add(tag("p", "why").text(snapshot.reason()));
        }

        BackendStatus.Switchover last = backend.switchovers().last();
        if (last != null) {
            Handover handover = last.handover();
            card.add(tag("p", "why quiet")
                    .text("The last switchover was at ")
                    .add(Figures.time(last.time(), status.time()))
                    .text(", from " + handover.from() + " to " + handover.to() + ": " + handover.why()
                            + ". Writes paused for "
                            + Figures.span(handover.paused().toMillis() / 1000.0) + "."));
        }
        return card;
    }

    private static Element inUse(BackendStatus backend) {
        String name = backend.name().toString();
        InetSocketAddress server = backend.snapshot().server();
        if (server == null) {
            return tile(name, "no server", "stopped", "");
        }
        Access access = backend.snapshot().access();
        String address = Address.of(server).toString();
        String detail = name.equals(address) ? "A fixed address" : address;
        return access == Access.OPEN
                ? tile(name, "in use", "running", detail)
                : tile(name, access.name().toLowerCase(Locale.ROOT), "stopped", detail);
    }

    static List<Element> elected(SiteView election) {
        return List.of(
                tag("div", "servers")
                        .add(election.servers().stream().map(ServersCard::tile).toList()),
                tag("p", "why").text(election.reason()));
    }

    static boolean isOut(SiteView.Server server) {
        return Set.of("kept out", "down", "no agent").contains(server.state());
    }

    private static Element tile(SiteView.Server server) {
        String kind = server.master()
                ? "master"
                : isOut(server) ? "stopped" : server.state().equals("replica") ? "running" : "paused";
        Long lag = server.lagSeconds();
        String facts = server.address() + " · weight " + server.weight()
                + (lag == null || server.master() ? "" : " · lag " + Figures.span(lag.doubleValue()))
                + (server.acknowledges() ? " · acknowledges commits" : "");
        return tile(server.name(), server.master() ? "master" : server.state(), kind, facts)
                .add(tag("p", "quiet").text(server.detail()));
    }

    private static Element tile(String name, String state, String kind, String detail) {
        return tag("div", "server")
                .add(
                        tag("div", "line")
                                .add(
                                        tag("h3").text(name),
                                        tag("span", "state " + kind).text(state)),
                        tag("p", "quiet").text(detail));
    }
}
