package io.bdrproxy.proxy.tls;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.netty.buffer.ByteBufAllocator;
import io.netty.channel.embedded.EmbeddedChannel;
import io.netty.handler.codec.DecoderException;
import io.netty.handler.ssl.OpenSsl;
import io.netty.handler.ssl.OpenSslEngine;
import io.netty.handler.ssl.SslContext;
import io.netty.handler.ssl.SslContextBuilder;
import io.netty.handler.ssl.SslHandler;
import io.netty.handler.ssl.SslProvider;
import java.lang.ref.WeakReference;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.KeyStore;
import java.security.Signature;
import java.security.cert.CertificateException;
import java.security.cert.X509Certificate;
import java.util.HexFormat;
import java.util.List;
import java.util.function.Supplier;
import javax.net.ssl.SSLSession;
import javax.net.ssl.TrustManagerFactory;
import javax.security.auth.x500.X500Principal;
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
        return shakeHands(client.connecting(HOST, ++port), server.engines().accepting());
    }

    private static SslHandler shakeHands(SslHandler connecting, SslHandler accepting) {
        var near = new EmbeddedChannel(connecting);
        var far = new EmbeddedChannel(accepting);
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
    void aCipherThatBoringSslLacksStaysWithTheJdk() throws Exception {
        Identity identity = Identity.selfSigned(HOST, 256);
        SslContext server = SslContextBuilder.forServer(
                        identity.key(), (X509Certificate) identity.chain().getFirst())
                .sslProvider(SslProvider.JDK)
                .protocols("TLSv1.2")
                .ciphers(List.of("TLS_ECDHE_ECDSA_WITH_AES_256_CBC_SHA384"))
                .build();
        Engines client = trusting(identity);
        for (int login = 0; login < 2; login++) {
            SslHandler connecting =
                    shakeHands(client.connecting(HOST, ++port), server.newHandler(ByteBufAllocator.DEFAULT));
            assertThat(connecting.handshakeFuture().isSuccess()).isTrue();
        }
    }

    @Test
    void aSignatureThatBoringSslWouldRefuseStaysWithTheJdk() throws Exception {
        KeyPair authority = KeyPairGenerator.getInstance("Ed25519").generateKeyPair();
        KeyPairGenerator curves = KeyPairGenerator.getInstance("EC");
        curves.initialize(256);
        Identity server = signedWithEd25519(HOST, curves.generateKeyPair(), authority);
        Engines client = trusting(signedWithEd25519("authority", authority, authority));
        for (int login = 0; login < 2; login++) {
            assertThat(shakeHands(client, server).handshakeFuture().isSuccess()).isTrue();
        }
    }

    private static Identity signedWithEd25519(String name, KeyPair keys, KeyPair authority) throws Exception {
        byte[] algorithm = HexFormat.of().parseHex("300506032b6570");
        byte[] content = Der.value(
                Der.SEQUENCE,
                Der.value(Der.INTEGER, new byte[] {1}),
                algorithm,
                new X500Principal("CN=authority").getEncoded(),
                Der.value(
                        Der.SEQUENCE,
                        Der.value(Der.UTC_TIME, "200101000000Z".getBytes(US_ASCII)),
                        Der.value(Der.GENERALIZED_TIME, "99991231235959Z".getBytes(US_ASCII))),
                new X500Principal("CN=" + name).getEncoded(),
                keys.getPublic().getEncoded());
        Signature signature = Signature.getInstance("Ed25519");
        signature.initSign(authority.getPrivate());
        signature.update(content);
        byte[] signed =
                Der.value(Der.SEQUENCE, content, algorithm, Der.value(Der.BIT_STRING, new byte[1], signature.sign()));
        return new Identity(keys.getPrivate(), Identity.certificates(signed));
    }

    @Test
    void theJdksSessionsAreResumedButNotKept() throws Exception {
        Identity identity = Identity.selfSigned(HOST, 521);
        Engines client = trusting(identity);
        Engines server = identity.engines();
        Supplier<SSLSession> login = () -> shakeHands(client.connecting(HOST, 3306), server.accepting())
                .engine()
                .getSession();
        long firstCreated = login.get().getCreationTime();
        var second = new WeakReference<>(login.get());
        assertThat(login.get().getCreationTime()).isEqualTo(firstCreated);
        assertThat(login.get().getCreationTime()).isEqualTo(firstCreated);

        System.gc();

        assertThat(second.get()).isNull();
        assertThat(login.get().getCreationTime()).isEqualTo(firstCreated);
    }
}
