package io.bdrproxy.proxy.tls;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.netty.channel.embedded.EmbeddedChannel;
import io.netty.handler.codec.DecoderException;
import io.netty.handler.ssl.OpenSsl;
import io.netty.handler.ssl.OpenSslEngine;
import io.netty.handler.ssl.SslHandler;
import java.lang.ref.WeakReference;
import java.security.KeyStore;
import java.security.cert.CertificateException;
import java.util.List;
import java.util.function.Supplier;
import javax.net.ssl.SSLSession;
import javax.net.ssl.TrustManagerFactory;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

class EnginesTest {
    private static final String HOST = "db.east.test";

    private int port;

    @BeforeAll
    static void needsBoringSsl() {
        assumeTrue(OpenSsl.isAvailable());
    }

    private static Engines trusting(Identity... servers) throws Exception {
        KeyStore store = KeyStore.getInstance("JKS");
        store.load(null, null);
        for (Identity server : servers) {
            store.setCertificateEntry("server-" + store.size(), server.chain().getFirst());
        }
        TrustManagerFactory factory = TrustManagerFactory.getInstance("PKIX");
        factory.init(store);
        return Engines.trusting(factory, true);
    }

    /** Returns the connecting side. Each has a port of its own, so that no session is resumed. */
    private SslHandler shakeHands(Engines client, Identity server) throws Exception {
        return shakeHands(client.connecting(HOST, ++port), server.engines());
    }

    private static SslHandler shakeHands(SslHandler connecting, Engines server) {
        var near = new EmbeddedChannel(connecting);
        var far = new EmbeddedChannel(server.accepting());
        try {
            while (carry(near, far) + carry(far, near) > 0) {
                near.runPendingTasks();
            }
        } catch (DecoderException e) {
            assertThat(connecting.handshakeFuture().isSuccess()).isFalse();
        }
        for (EmbeddedChannel channel : List.of(near, far)) {
            var unused = channel.close();
            channel.releaseOutbound();
        }
        return connecting;
    }

    private static int carry(EmbeddedChannel from, EmbeddedChannel to) {
        int count = 0;
        for (Object bytes = from.readOutbound(); bytes != null; bytes = from.readOutbound()) {
            to.writeInbound(bytes);
            count++;
        }
        return count;
    }

    @Test
    void boringSslTakesOverAndRefusesAStrangerAndAWrongNameAsTheJdkDoes() throws Exception {
        Identity server = Identity.selfSigned(HOST, 256);
        Identity misnamed = Identity.selfSigned("db.west.test", 256);
        Engines client = trusting(server, misnamed);
        for (Identity impostor : List.of(misnamed, Identity.selfSigned(HOST, 256))) {
            assertThat(shakeHands(client, server).handshakeFuture().isSuccess()).isTrue();
            assertThat(shakeHands(client, server).handshakeFuture().isSuccess()).isTrue();
            for (boolean boringSsl : List.of(true, false)) {
                SslHandler refused = shakeHands(client, impostor);
                assertThat(refused.engine() instanceof OpenSslEngine).isEqualTo(boringSsl);
                assertThat(refused.handshakeFuture().cause()).hasCauseInstanceOf(CertificateException.class);
            }
        }
    }

    @Test
    void aKeyThatBoringSslWouldRefuseStaysWithTheJdk() throws Exception {
        Identity server = Identity.selfSigned(HOST, 521);
        Engines client = trusting(server);
        for (int login = 0; login < 2; login++) {
            assertThat(shakeHands(client, server).handshakeFuture().isSuccess()).isTrue();
        }
    }

    @Test
    void theJdksSessionsAreResumedButNotKept() throws Exception {
        Identity identity = Identity.selfSigned(HOST, 521);
        Engines client = trusting(identity);
        Engines server = identity.engines();
        Supplier<SSLSession> login =
                () -> shakeHands(client.connecting(HOST, 3306), server).engine().getSession();
        long firstCreated = login.get().getCreationTime();
        var second = new WeakReference<>(login.get());
        assertThat(login.get().getCreationTime()).isEqualTo(firstCreated);
        assertThat(login.get().getCreationTime()).isEqualTo(firstCreated);

        System.gc();

        assertThat(second.get()).isNull();
        assertThat(login.get().getCreationTime()).isEqualTo(firstCreated);
    }
}
