package io.bdrproxy.cluster.dns;

import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.ChannelPipeline;
import io.netty.handler.codec.dns.DatagramDnsResponseDecoder;
import io.netty.handler.codec.dns.DnsQuestion;
import io.netty.handler.codec.dns.DnsRecordType;
import io.netty.handler.codec.dns.DnsResponse;
import io.netty.handler.codec.dns.DnsResponseCode;
import io.netty.handler.codec.dns.DnsSection;
import io.netty.resolver.dns.DnsNameResolverException;
import io.netty.resolver.dns.DnsNameResolverTimeoutException;
import io.netty.resolver.dns.DnsQueryLifecycleObserver;
import io.netty.resolver.dns.DnsQueryLifecycleObserverFactory;
import java.net.Inet6Address;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.Optional;

/** What Netty's result leaves out about one lookup: the TTLs of its records, and which questions went unanswered. */
final class Trace extends ChannelInboundHandlerAdapter implements DnsQueryLifecycleObserverFactory {
    private final Map<DnsRecordType, String> faults = new HashMap<>();
    private final LongSummaryStatistics ttls = new LongSummaryStatistics();
    private boolean listening;

    /** The shortest. It is 0 if the whole answer came over TCP, which is not overheard. */
    Duration ttl() {
        return Duration.ofSeconds(ttls.getCount() == 0 ? 0 : ttls.getMin());
    }

    /** Why a question for this address's kind of record got neither an answer nor a denial. */
    Optional<String> fault(InetAddress address) {
        return Optional.ofNullable(faults.get(address instanceof Inet6Address ? DnsRecordType.AAAA : DnsRecordType.A));
    }

    Optional<String> anyFault() {
        return faults.values().stream().sorted().findFirst();
    }

    @Override
    public void channelRead(ChannelHandlerContext context, Object message) {
        if (message instanceof DnsResponse response) {
            for (int i = 0; i < response.count(DnsSection.ANSWER); i++) {
                ttls.accept(response.recordAt(DnsSection.ANSWER, i).timeToLive());
            }
        }
        context.fireChannelRead(message);
    }

    private void overhear(ChannelPipeline pipeline) {
        ChannelHandlerContext decoder = pipeline.context(DatagramDnsResponseDecoder.class);
        if (decoder != null && !listening) {
            listening = true;
            pipeline.addAfter(decoder.name(), null, this);
        }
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
        public void queryWritten(InetSocketAddress server, ChannelFuture written) {
            var unused = written.addListener(done -> overhear(written.channel().pipeline()));
        }

        @Override
        public void queryCancelled(int queriesLeft) {}

        @Override
        public void querySucceed() {}
    }
}
