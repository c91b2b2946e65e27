package io.bdrproxy.cluster.dns;

import io.netty.channel.ChannelFuture;
import io.netty.channel.EventLoop;
import io.netty.handler.codec.dns.DnsQuestion;
import io.netty.handler.codec.dns.DnsRecord;
import io.netty.handler.codec.dns.DnsRecordType;
import io.netty.handler.codec.dns.DnsResponseCode;
import io.netty.resolver.dns.DnsCache;
import io.netty.resolver.dns.DnsCacheEntry;
import io.netty.resolver.dns.DnsCnameCache;
import io.netty.resolver.dns.DnsNameResolverException;
import io.netty.resolver.dns.DnsNameResolverTimeoutException;
import io.netty.resolver.dns.DnsQueryLifecycleObserver;
import io.netty.resolver.dns.DnsQueryLifecycleObserverFactory;
import io.netty.resolver.dns.NoopDnsCache;
import java.net.Inet6Address;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What Netty's result leaves out about one lookup: the TTL, which it tells only its caches, and which questions went
 * unanswered. As a cache, this one keeps nothing.
 */
final class Trace implements DnsCache, DnsCnameCache, DnsQueryLifecycleObserverFactory {
    private final Map<DnsRecordType, String> faults = new HashMap<>();
    private long ttl = Integer.MAX_VALUE;

    Duration ttl() {
        return Duration.ofSeconds(ttl);
    }

    /** Why a question for this address's kind of record got neither an answer nor a denial. */
    Optional<String> fault(InetAddress address) {
        return Optional.ofNullable(faults.get(address instanceof Inet6Address ? DnsRecordType.AAAA : DnsRecordType.A));
    }

    Optional<String> anyFault() {
        return faults.values().stream().sorted().findFirst();
    }

    @Override
    public DnsCacheEntry cache(String name, DnsRecord[] extra, InetAddress address, long seconds, EventLoop loop) {
        ttl = Math.min(ttl, seconds);
        return NoopDnsCache.INSTANCE.cache(name, extra, address, seconds, loop);
    }

    @Override
    public void cache(String name, String alias, long seconds, EventLoop loop) {
        ttl = Math.min(ttl, seconds);
    }

    @Override
    public DnsCacheEntry cache(String name, DnsRecord[] extra, Throwable cause, EventLoop loop) {
        return NoopDnsCache.INSTANCE.cache(name, extra, cause, loop);
    }

    @Override
    public List<DnsCacheEntry> get(String name, DnsRecord[] extra) {
        return List.of();
    }

    @Override
    public @Nullable String get(String name) {
        return null;
    }

    @Override
    public void clear() {}

    @Override
    public boolean clear(String name) {
        return false;
    }

    @Override
    public DnsQueryLifecycleObserver newDnsQueryLifecycleObserver(DnsQuestion question) {
        return new Question(question.type());
    }

    private final class Question implements DnsQueryLifecycleObserver {
        private final DnsRecordType type;

        Question(DnsRecordType type) {
            this.type = type;
        }

        @Override
        public DnsQueryLifecycleObserver queryNoAnswer(DnsResponseCode code) {
            faults.put(type, "the name server answered " + code);
            return this;
        }

        /** Netty also reports here that there is no such name or record, which is an answer. */
        @Override
        public void queryFailed(Throwable cause) {
            if (cause instanceof DnsNameResolverTimeoutException) {
                faults.put(type, "the name server did not answer in time");
            } else if (cause instanceof DnsNameResolverException) {
                faults.put(type, "the name server cannot be reached");
            }
        }

        @Override
        public DnsQueryLifecycleObserver queryRedirected(List<InetSocketAddress> servers) {
            return this;
        }

        @Override
        public DnsQueryLifecycleObserver queryCNAMEd(DnsQuestion alias) {
            return this;
        }

        @Override
        public void queryWritten(InetSocketAddress server, ChannelFuture written) {}

        @Override
        public void queryCancelled(int queriesLeft) {}

        @Override
        public void querySucceed() {}
    }
}
