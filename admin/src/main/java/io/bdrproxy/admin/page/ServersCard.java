package io.bdrproxy.admin.page;

import static io.bdrproxy.admin.page.Element.tag;

import io.bdrproxy.cluster.service.Address;
import io.bdrproxy.cluster.topology.Access;
import io.bdrproxy.cluster.topology.BackendStatus;
import io.bdrproxy.cluster.topology.Handover;
import io.bdrproxy.cluster.topology.Snapshot;
import java.net.InetSocketAddress;
import java.util.Locale;

/** Which of the site's servers is the master, and why. */
final class ServersCard {
    private ServersCard() {}

    static Element of(Status status) {
        BackendStatus backend = status.backend();
        Snapshot snapshot = backend.snapshot();
        InetSocketAddress server = snapshot.server();
        Element card = Cards.card("servers", "Servers of " + status.here().name(), "");

        String address = server == null ? "" : Address.of(server).toString();
        String name = backend.name().toString();
        card.add(tag("div", "servers")
                .add(tile(
                        name,
                        server == null
                                ? "no server"
                                : snapshot.access() == Access.OPEN
                                        ? "in use"
                                        : snapshot.access().name().toLowerCase(Locale.ROOT),
                        server != null && snapshot.access() == Access.OPEN ? "running" : "stopped",
                        name.equals(address) ? "A fixed address" : address)));
        if (snapshot.access() != Access.OPEN) {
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
