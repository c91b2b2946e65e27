package io.bdrproxy.cluster.dns;

import io.netty.buffer.UnpooledByteBufAllocator;
import io.netty.channel.EventLoop;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.MultiThreadIoEventLoopGroup;
import io.netty.channel.nio.NioIoHandler;
import io.netty.channel.socket.nio.NioDatagramChannel;
import io.netty.channel.socket.nio.NioSocketChannel;
import io.netty.resolver.ResolvedAddressTypes;
import io.netty.resolver.dns.DnsNameResolver;
import io.netty.resolver.dns.DnsNameResolverBuilder;
import io.netty.resolver.dns.DnsNameResolverChannelStrategy;
import io.netty.resolver.dns.DnsQueryLifecycleObserverFactory;
import io.netty.resolver.dns.DnsServerAddressStreamProvider;
import io.netty.resolver.dns.NoopAuthoritativeDnsServerCache;
import io.netty.resolver.dns.NoopDnsCache;
import io.netty.resolver.dns.NoopDnsCnameCache;
import io.netty.resolver.dns.SequentialDnsServerAddressStreamProvider;
import io.netty.util.concurrent.DefaultThreadFactory;
import io.netty.util.concurrent.Future;
import java.net.InetAddress;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Looks one name up as the system would, but with no cache, and on a thread that no session shares. */
public final class NameResolver implements AutoCloseable {
    private static final Duration QUERY_TIMEOUT = Duration.ofSeconds(1);
    private static final Duration LOOKUP_TIMEOUT = Duration.ofSeconds(5);

    /** Netty would take the system's {@code attempts}, which is too few for a chain of aliases. */
    private static final int MOST_QUERIES = 16;

    /**
     * How a short name is completed, in place of the system's rule.
     *
     * @param ndots a name with fewer dots than this is tried in the domains first
     */
    public record Search(List<String> domains, int ndots) {}

    private final String name;
    private final @Nullable Search search;
    private final SystemFiles system;
    private final DnsServerAddressStreamProvider servers;
    private final EventLoopGroup thread =
            new MultiThreadIoEventLoopGroup(1, new DefaultThreadFactory("dns", true), NioIoHandler.newFactory());
    private final EventLoop loop = thread.next();

    /** Kept from one lookup to the next: a new resolver shuffles 16,384 query ids, at a megabyte of garbage. */
    private @Nullable Asker idle;

    public NameResolver(String name, DnsSettings settings) {
        this(name, settings, Path.of("/etc/hosts"), null);
    }

    public NameResolver(String name, DnsSettings settings, Path hostsFile, @Nullable Search search) {
        this.name = name;
        this.search = search;
        this.system = new SystemFiles(hostsFile, name);
        this.servers = settings.servers().isEmpty()
                ? SystemFiles.nameServers()
                : new SequentialDnsServerAddressStreamProvider(settings.servers());
    }

    /**
     * The result comes in bounded time, and never as an exception.
     *
     * @param inUse if the question for its kind of record fails, the lookup fails, whatever the other kind gave
     */
    public CompletableFuture<Lookup> lookUp(@Nullable InetAddress inUse) {
        return CompletableFuture.supplyAsync(system::listedAddresses, loop)
                .thenComposeAsync(
                        listed -> listed.isEmpty()
                                ? ask(inUse)
                                : CompletableFuture.<Lookup>completedFuture(new Lookup.Found(listed, Duration.ZERO)),
                        loop)
                .exceptionally(failure -> new Lookup.Failed(String.valueOf(failure.getMessage())));
    }

    private CompletableFuture<Lookup> ask(@Nullable InetAddress inUse) {
        Asker asker = idle == null ? new Asker() : idle;
        idle = null;
        var trace = new Trace();
        asker.trace = trace;
        var result = new CompletableFuture<Lookup>();
        Future<List<InetAddress>> asked = asker.resolver.resolveAll(name);
        Future<?> deadline = loop.schedule(
                () -> {
                    result.complete(
                            new Lookup.Failed("no name server answered within " + LOOKUP_TIMEOUT.toSeconds() + " s"));
                    // This closes its socket. Its resolver is not used again, so that no straggler reaches a later
                    // trace.
                    asked.cancel(false);
                },
                LOOKUP_TIMEOUT.toMillis(),
                TimeUnit.MILLISECONDS);

        var unused = asked.addListener(done -> {
            if (!result.isDone()) {
                deadline.cancel(false);
                idle = asker;
                result.complete(read(asked, trace, inUse));
            }
        });
        return result;
    }

    private static Lookup read(Future<List<InetAddress>> asked, Trace trace, @Nullable InetAddress inUse) {
        if (!asked.isSuccess()) {
            return new Lookup.Failed(trace.anyFault().orElse("the name is unknown or has no address"));
        }
        List<InetAddress> addresses = asked.getNow();
        Optional<String> fault = inUse == null || addresses.stream().anyMatch(inUse.getClass()::isInstance)
                ? Optional.empty()
                : trace.fault(inUse);
        return fault.isPresent() ? new Lookup.Failed(fault.get()) : new Lookup.Found(addresses, trace.ttl());
    }

    /** Each lookup has a socket of its own, and so a new source port. */
    private DnsNameResolver resolver(DnsQueryLifecycleObserverFactory observers) {
        var builder = new DnsNameResolverBuilder(loop)
                .datagramChannelFactory(NameResolver::newChannel)
                .datagramChannelStrategy(DnsNameResolverChannelStrategy.ChannelPerResolution)
                .socketChannelType(NioSocketChannel.class)
                .nameServerProvider(servers)
                .resolvedAddressTypes(ResolvedAddressTypes.IPV4_PREFERRED)
                .completeOncePreferredResolved(false)
                .hostsFileEntriesResolver((host, types) -> null)
                .resolveCache(NoopDnsCache.INSTANCE)
                .cnameCache(NoopDnsCnameCache.INSTANCE)
                .authoritativeDnsServerCache(NoopAuthoritativeDnsServerCache.INSTANCE)
                .dnsQueryLifecycleObserverFactory(observers)
                .queryTimeoutMillis(QUERY_TIMEOUT.toMillis())
                .maxQueriesPerResolve(MOST_QUERIES);
        if (search != null) {
            builder.searchDomains(search.domains()).ndots(search.ndots());
        }
        return builder.build();
    }

    /** Two small packets a second do not repay the memory that a pool of buffers keeps. */
    private static NioDatagramChannel newChannel() {
        var channel = new NioDatagramChannel();
        channel.config().setAllocator(UnpooledByteBufAllocator.DEFAULT);
        return channel;
    }

    @Override
    public void close() {
        var unused = thread.shutdownGracefully(0, 1, TimeUnit.SECONDS);
    }

    /** A resolver that serves one lookup at a time. Between lookups it holds no socket, so it needs no closing. */
    private final class Asker {
        private Trace trace = new Trace();
        private final DnsNameResolver resolver = resolver(question -> trace.newDnsQueryLifecycleObserver(question));
    }
}
