package io.bdrproxy.it.harness;

import io.bdrproxy.admin.sandbox.Loopback;
import io.bdrproxy.cluster.service.Address;
import io.netty.bootstrap.Bootstrap;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.MultiThreadIoEventLoopGroup;
import io.netty.channel.SimpleChannelInboundHandler;
import io.netty.channel.nio.NioIoHandler;
import io.netty.channel.socket.nio.NioDatagramChannel;
import io.netty.handler.codec.dns.DatagramDnsQuery;
import io.netty.handler.codec.dns.DatagramDnsQueryDecoder;
import io.netty.handler.codec.dns.DatagramDnsResponse;
import io.netty.handler.codec.dns.DatagramDnsResponseEncoder;
import io.netty.handler.codec.dns.DefaultDnsRawRecord;
import io.netty.handler.codec.dns.DnsQuestion;
import io.netty.handler.codec.dns.DnsRecordType;
import io.netty.handler.codec.dns.DnsResponseCode;
import io.netty.handler.codec.dns.DnsSection;
import io.netty.util.NetUtil;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.net.InetSocketAddress;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.function.IntFunction;
import org.awaitility.Awaitility;

/** A name server on loopback. It knows only the names that it is given, and asks no other server. */
public final class DnsServer implements AutoCloseable {
    public enum Fault {
        NONE,
        SERVFAIL,
        NXDOMAIN,
        EMPTY,
        SILENCE,
        /** Only questions for IPv4 addresses fail. */
        SERVFAIL_FOR_A
    }

    private record Alias(String target, int ttl) {}

    private final EventLoopGroup loop =
            new MultiThreadIoEventLoopGroup(1, new DefaultThreadFactory("test-dns", true), NioIoHandler.newFactory());
    private final InetSocketAddress address;
    private final Map<String, IntFunction<List<String>>> addresses = new HashMap<>();
    private final Map<String, Alias> aliases = new HashMap<>();
    private final Map<String, Integer> turns = new HashMap<>();
    private final List<String> questions = new ArrayList<>();
    private final Set<Integer> sourcePorts = ConcurrentHashMap.newKeySet();
    private int ttl = 1;
    private Fault fault = Fault.NONE;

    public DnsServer() {
        address = (InetSocketAddress) new Bootstrap()
                .group(loop)
                .channel(NioDatagramChannel.class)
                .handler(new ChannelInitializer<Channel>() {
                    @Override
                    protected void initChannel(Channel channel) {
                        channel.pipeline()
                                .addLast(
                                        new DatagramDnsQueryDecoder(), new DatagramDnsResponseEncoder(), new Replies());
                    }
                })
                .bind(Loopback.HOST, 0)
                .syncUninterruptibly()
                .channel()
                .localAddress();
    }

    public InetSocketAddress address() {
        return address;
    }

    /** The value for {@code dns.servers}. */
    public List<String> setting() {
        return List.of(Address.of(address).toString());
    }

    /** Gives the name these IPv4 and IPv6 addresses. */
    public void point(String name, String... targets) {
        answer(name, turn -> List.of(targets));
    }

    /** Gives the name addresses that depend on how often the question has been asked since this call, from 0. */
    public synchronized void answer(String name, IntFunction<List<String>> byTurn) {
        aliases.remove(name);
        turns.keySet().removeIf(question -> question.endsWith(" " + name));
        addresses.put(name, byTurn);
    }

    /** A CNAME, with the TTL that is set now. */
    public synchronized void alias(String name, String target) {
        aliases.put(name, new Alias(target, ttl));
    }

    /** It starts as 1. */
    public synchronized void ttl(int seconds) {
        ttl = seconds;
    }

    public synchronized void fail(Fault kind) {
        fault = kind;
    }

    /** Every question so far, such as {@code A db.test}. */
    public synchronized List<String> questions() {
        return List.copyOf(questions);
    }

    /** How often the name's IPv4 addresses have been asked for, which a lookup does once. */
    public long lookups(String name) {
        return questions().stream().filter(("A " + name)::equals).count();
    }

    public void awaitLookups(String name, int more) {
        long wanted = lookups(name) + more;
        Awaitility.await().until(() -> lookups(name) >= wanted);
    }

    public Set<Integer> sourcePorts() {
        return Set.copyOf(sourcePorts);
    }

    /** Forgets the names, the questions, the TTL and the fault. */
    public synchronized void reset() {
        addresses.clear();
        aliases.clear();
        questions.clear();
        sourcePorts.clear();
        ttl = 1;
        fault = Fault.NONE;
    }

    @Override
    public void close() {
        loop.shutdownGracefully(0, 1, TimeUnit.SECONDS).syncUninterruptibly();
    }

    /** Returns whether to reply at all. */
    private synchronized boolean fill(DnsQuestion question, DatagramDnsResponse response) {
        String name = question.name().toLowerCase(Locale.ROOT).replaceFirst("\\.$", "");
        questions.add(question.type().name() + " " + name);
        if (fault == Fault.SERVFAIL
                || (fault == Fault.SERVFAIL_FOR_A && question.type().equals(DnsRecordType.A))) {
            response.setCode(DnsResponseCode.SERVFAIL);
        } else if (fault == Fault.NXDOMAIN) {
            response.setCode(DnsResponseCode.NXDOMAIN);
        } else if (fault != Fault.EMPTY && fault != Fault.SILENCE) {
            addRecords(name, question.type(), response);
        }
        return fault != Fault.SILENCE;
    }

    private void addRecords(String name, DnsRecordType type, DatagramDnsResponse response) {
        Alias alias = aliases.get(name);
        if (alias != null) {
            response.addRecord(
                    DnsSection.ANSWER,
                    new DefaultDnsRawRecord(name, DnsRecordType.CNAME, alias.ttl(), encode(alias.target())));
            addRecords(alias.target(), type, response);
        } else if (!addresses.containsKey(name)) {
            response.setCode(DnsResponseCode.NXDOMAIN);
        } else {
            int turn = turns.merge(type.name() + " " + name, 1, Integer::sum) - 1;
            for (String target : addresses.get(name).apply(turn)) {
                if (type.equals(target.contains(":") ? DnsRecordType.AAAA : DnsRecordType.A)) {
                    ByteBuf data = Unpooled.wrappedBuffer(NetUtil.createByteArrayFromIpAddressString(target));
                    response.addRecord(DnsSection.ANSWER, new DefaultDnsRawRecord(name, type, ttl, data));
                }
            }
        }
    }

    private static ByteBuf encode(String name) {
        ByteBuf data = Unpooled.buffer();
        for (String label : name.split("\\.", -1)) {
            data.writeByte(label.length()).writeCharSequence(label, StandardCharsets.US_ASCII);
        }
        return data.writeByte(0);
    }

    private final class Replies extends SimpleChannelInboundHandler<DatagramDnsQuery> {
        @Override
        protected void channelRead0(ChannelHandlerContext context, DatagramDnsQuery query) {
            sourcePorts.add(query.sender().getPort());
            DnsQuestion question = query.recordAt(DnsSection.QUESTION);
            var response = new DatagramDnsResponse(query.recipient(), query.sender(), query.id())
                    .setAuthoritativeAnswer(true)
                    .setRecursionAvailable(true)
                    .addRecord(DnsSection.QUESTION, question);
            if (fill(question, response)) {
                var unused = context.writeAndFlush(response);
            } else {
                response.release();
            }
        }
    }
}
