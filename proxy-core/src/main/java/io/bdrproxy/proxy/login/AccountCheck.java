package io.bdrproxy.proxy.login;

import io.bdrproxy.protocol.message.ErrorPacket;
import io.bdrproxy.proxy.conversation.Conversation;
import io.bdrproxy.proxy.conversation.ServerError;
import io.bdrproxy.proxy.leg.ClientError;
import io.bdrproxy.proxy.leg.Leg;
import io.netty.util.NetUtil;
import java.net.InetAddress;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The server chooses the account by the proxy's address. A client on another host is let in only if that account would
 * have taken its own address too.
 */
public final class AccountCheck {
    private static final Pattern REJECTED_VALUE = Pattern.compile("'autocommit'[^']*'(.*)'", Pattern.DOTALL);

    private AccountCheck() {}

    /** Whether the client is on the proxy's own host, where the server would see it as it sees the proxy. */
    public static boolean isLocal(InetAddress client, Leg backend) {
        return isLocalhost(client) || client.equals(backend.local());
    }

    /** The two addresses that a server calls localhost. */
    public static boolean isLocalhost(InetAddress address) {
        return address.equals(NetUtil.LOCALHOST4) || address.equals(NetUtil.LOCALHOST6);
    }

    /** The error for the client, if it must not stay. */
    public static Optional<ErrorPacket> refusal(Conversation conversation, InetAddress client) {
        String account;
        try {
            account = account(conversation);
        } catch (ServerError e) {
            return Optional.of(ErrorPacket.parse(e.packet()));
        }
        String host = account.substring(account.lastIndexOf('@') + 1);
        if (account.contains("@") && new HostPattern(host.replace("'", "")).matches(client)) {
            return Optional.empty();
        }
        return Optional.of(
                ClientError.ACCESS_DENIED.saying("Access denied by bdr-proxy: the database chose the account "
                        + account + ", which does not take clients from " + NetUtil.toAddressString(client)
                        + ". Use an account whose host covers both that address and the proxy's."));
    }

    private static String account(Conversation conversation) {
        try {
            return conversation.select("COALESCE(@@proxy_user, CURRENT_USER())").text(0);
        } catch (ServerError e) {
            if (!e.isPasswordExpired()) {
                throw e;
            }
            // Such a session may run only SET, which names the value that it rejects.
            byte[] reply = conversation.query("SET autocommit = CURRENT_USER()").getLast();
            Matcher value = REJECTED_VALUE.matcher(
                    ErrorPacket.is(reply) ? ErrorPacket.parse(reply).message() : "");
            if (!value.find()) {
                throw e;
            }
            return value.group(1);
        }
    }
}
