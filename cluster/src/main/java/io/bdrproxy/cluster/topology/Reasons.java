package io.bdrproxy.cluster.topology;

import io.bdrproxy.cluster.service.Address;
import io.bdrproxy.cluster.topology.Finding.Answered;
import io.bdrproxy.cluster.topology.Fitness.Choice;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Puts the follower's phases into words, for clients and operators alike. */
record Reasons(Address name, String site) {
    Address address(InetAddress server) {
        return Address.of(socket(server));
    }

    InetSocketAddress socket(InetAddress server) {
        return new InetSocketAddress(server, name.port());
    }

    Snapshot snapshot(Phase phase) {
        return switch (phase) {
            case Phase.Starting(String obstacle) -> new Snapshot(0, null, Access.CLOSED, obstacle);
            case Phase.Serving serving -> serving(serving.tenure());
            case Phase.Finishing finishing -> of(finishing.tenure(), Access.FINISHING, checking());
            case Phase.Closing closing -> of(closing.tenure(), Access.CLOSED, checking());
            case Phase.Checking checking -> of(checking.tenure(), Access.CLOSED, checking.obstacle());
        };
    }

    private Snapshot serving(Tenure tenure) {
        Address server = address(tenure.server());
        if (tenure.demoted()) {
            return of(
                    tenure,
                    Access.DEMOTED,
                    server + " has turned read-only, and " + name.host() + " has not moved to another server.");
        }
        String state = tenure.troubledAt() != Tenure.NEVER
                ? "does not answer"
                : tenure.master() ? "takes writes" : tenure.lastSeen() == null ? "cannot be checked" : "is read-only";
        return of(tenure, Access.OPEN, pointsAt(tenure.server(), state));
    }

    private Snapshot of(Tenure tenure, Access access, String reason) {
        return new Snapshot(tenure.generation(), socket(tenure.server()), access, reason);
    }

    String starting() {
        return "The server at " + name.host() + " has not answered yet.";
    }

    String unresolved(String cause) {
        return name.host() + " cannot be looked up: " + cause + ".";
    }

    String checking() {
        return name.host() + " has moved, and the servers are being compared.";
    }

    String lagging(InetAddress next, InetAddress old) {
        return pointsAt(next, "lacks transactions that " + address(old) + " has");
    }

    String unfit(Choice choice) {
        return pointsAt(
                choice.server(),
                switch (choice.finding()) {
                    case Finding.Silent silent -> "does not answer (" + silent.cause() + ")";
                    case Finding.Refused refused ->
                        "the service account cannot use (" + refused.cause() + "); run bdr-proxy check";
                    case Answered answered when choice.fitness() == Fitness.REPLICA -> "is read-only";
                    case Answered answered ->
                        "does not belong to the site " + site + ": "
                                + (answered.sites().isEmpty()
                                        ? "it has no _bdr"
                                        : "its _bdr is that of " + String.join(", ", new TreeSet<>(answered.sites())));
                });
    }

    String why(Phase.Leaving leaving, @Nullable Finding old) {
        String moved = name.host() + " moved";
        if (leaving.tenure().demotedAt() <= leaving.leftAt()) {
            return "the old server turned read-only and " + moved;
        }
        return old instanceof Finding.Silent ? "the old server stopped answering and " + moved : moved;
    }

    private String pointsAt(InetAddress server, String which) {
        return name.host() + " points at " + address(server) + ", which " + which + ".";
    }
}
