package io.bdrproxy.replicator.preflight;

import io.bdrproxy.cluster.server.Account;
import io.bdrproxy.cluster.server.Channel;
import io.bdrproxy.cluster.server.Channels;
import io.bdrproxy.cluster.server.Hosting;
import io.bdrproxy.cluster.server.Server;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The servers' own replication between a link's two sites, which would apply each change a second time. */
final class NativeChannels {
    /** A MySQL UUID, or the middle part of a MariaDB GTID. */
    private static final Pattern ORIGIN =
            Pattern.compile("(?:^|,)\\s*(?:(\\p{XDigit}{8}(?:-\\p{XDigit}{4}){3}-\\p{XDigit}{12})|\\d+-(\\d+)-\\d+)");

    private NativeChannels() {}

    /** The {@link Server#identity} of each server on which some of these transactions began. */
    static Set<String> origins(String gtids) {
        return ORIGIN.matcher(gtids)
                .results()
                .map(found -> Objects.requireNonNullElse(found.group(1), found.group(2)))
                .collect(Collectors.toSet());
    }

    static List<Finding> between(End target, End source) throws SQLException {
        List<Finding> findings = new ArrayList<>();
        List<Channel> atSource = running(source.server());
        Set<String> sourceSite = new HashSet<>(Set.of(source.server().identity()));
        atSource.forEach(channel -> sourceSite.addAll(readBy(channel, source.server())));
        for (Channel channel : running(target.server())) {
            if (channel.origin().isEmpty()) {
                findings.add(unknown(channel, target, source));
            } else if (sourceSite.contains(channel.origin())
                    || origins(channel.received()).contains(source.server().identity())) {
                findings.add(remove(channel, target, source, "so each change would be applied twice"));
            }
        }
        for (Channel channel : atSource) {
            // What a replica once applied says nothing of where it reads now.
            boolean sure = !channel.origin().isEmpty() || !source.server().isReadOnly();
            if (sure
                    && readBy(channel, source.server()).contains(target.server().identity())) {
                findings.add(remove(channel, source, target, "so it would bring back what the link applies"));
            }
        }
        return findings;
    }

    private static List<Channel> running(Server server) throws SQLException {
        Channels.Visible visible = Channels.of(server).read();
        return Stream.concat(
                        visible.channels().stream().filter(Channel::running),
                        visible.unread().stream().map(name -> Channel.unseen(name, true)))
                .toList();
    }

    /** Without SLAVE MONITOR, MariaDB shows only whose transactions it applied last. */
    private static Set<String> readBy(Channel channel, Server server) {
        return channel.origin().isEmpty() ? origins(server.variable("gtid_slave_pos")) : Set.of(channel.origin());
    }

    private static Finding unknown(Channel channel, End target, End source) throws SQLException {
        Account account = Account.of(target.server());
        String privilege = target.server().isMariaDb() ? "SLAVE MONITOR" : "REPLICATION CLIENT";
        if (account.has(privilege)) {
            return new Finding(
                    channel.title() + " at " + target.site() + " is running but has not reached its server, which may"
                            + " belong to " + source.site() + ". Mend it or stop it.",
                    List.of());
        }
        return new Finding(
                "a replication channel is running at " + target.site() + ", and " + account + " may not see whether it"
                        + " reads from " + source.site() + ". As an administrator there, run:",
                List.of(account.grant(List.of(privilege))));
    }

    private static Finding remove(Channel channel, End at, End from, String harm) {
        String problem = (channel.origin().isEmpty() ? "a replication channel" : channel.title()) + " at " + at.site()
                + " is running and reads from " + from.site() + ", " + harm + ". Remove it, since a channel that is"
                + " only stopped starts again with its server.";
        return Hosting.of(at.server()).isManaged() || channel.origin().isEmpty()
                ? new Finding(problem, List.of())
                : new Finding(
                        problem + " At " + at.site() + ", run:",
                        Channels.of(at.server()).remove(channel.name()));
    }
}
