package io.bdrproxy.proxy.login;

import io.netty.util.NetUtil;
import java.math.BigInteger;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.util.Arrays;
import java.util.regex.Pattern;

/** The host part of an account, matched against an address as the server would match it. */
record HostPattern(String pattern) {
    private static final Pattern NUMERIC = Pattern.compile("[0-9.%_]*|.*:.*");

    /** May ask DNS, if the pattern is a name. */
    boolean matches(InetAddress client) {
        if (pattern.isEmpty() || like(NetUtil.toAddressString(client))) {
            return true;
        }
        int slash = pattern.indexOf('/');
        if (slash >= 0) {
            return inNetwork(client.getAddress(), pattern.substring(0, slash), pattern.substring(slash + 1));
        }
        return !NUMERIC.matcher(pattern).matches() && !pattern.equalsIgnoreCase("localhost") && hasName(client);
    }

    /** The JDK takes a reverse lookup's name only if that name resolves back to the address, as the server does. */
    private boolean hasName(InetAddress client) {
        try {
            String name = InetAddress.getByAddress(client.getAddress()).getCanonicalHostName();
            return !name.equalsIgnoreCase("localhost") && like(name);
        } catch (UnknownHostException e) {
            return false;
        }
    }

    private static boolean inNetwork(byte[] client, String network, String mask) {
        byte[] base = NetUtil.createByteArrayFromIpAddressString(network);
        if (base == null || base.length != client.length) {
            return false;
        }
        byte[] dotted = NetUtil.createByteArrayFromIpAddressString(mask);
        BigInteger bits;
        if (dotted != null) {
            bits = new BigInteger(1, dotted);
        } else if (mask.matches("\\d{1,3}")) {
            bits = BigInteger.valueOf(-1).shiftLeft(8 * client.length - Integer.parseInt(mask));
        } else {
            return false;
        }
        return new BigInteger(1, client).and(bits).equals(new BigInteger(1, base));
    }

    /** SQL's LIKE, without regard to case. */
    private boolean like(String host) {
        boolean[] reached = new boolean[host.length() + 1];
        reached[0] = true;
        for (int i = 0; i < pattern.length(); i++) {
            boolean escaped = pattern.charAt(i) == '\\' && i + 1 < pattern.length();
            char wanted = Character.toLowerCase(pattern.charAt(escaped ? ++i : i));
            boolean[] before = Arrays.copyOf(reached, reached.length);
            boolean anyRun = wanted == '%' && !escaped;
            reached[0] &= anyRun;
            for (int end = 1; end < reached.length; end++) {
                boolean one = (wanted == '_' && !escaped) || wanted == Character.toLowerCase(host.charAt(end - 1));
                reached[end] = anyRun ? before[end] || reached[end - 1] : one && before[end - 1];
            }
        }
        return reached[host.length()];
    }
}
