package io.bdrproxy.proxy.tls;

import io.netty.buffer.ByteBufAllocator;
import io.netty.buffer.UnpooledByteBufAllocator;
import io.netty.handler.ssl.OpenSsl;
import io.netty.handler.ssl.SslContext;
import io.netty.handler.ssl.SslContextBuilder;
import io.netty.handler.ssl.SslHandler;
import io.netty.handler.ssl.SslProvider;
import io.netty.handler.ssl.SupportedCipherSuiteFilter;
import io.netty.handler.ssl.util.InsecureTrustManagerFactory;
import java.security.GeneralSecurityException;
import java.security.PublicKey;
import java.security.cert.Certificate;
import java.security.cert.X509Certificate;
import java.security.interfaces.ECPublicKey;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.SSLException;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.SSLSession;
import javax.net.ssl.TrustManagerFactory;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * TLS for one kind of leg. BoringSSL does the work if it loads and knows the server's kinds of key, signature and
 * cipher, and the JDK otherwise. Either way the JDK verifies certificates, and its policy says which protocols and
 * ciphers may be used.
 */
final class Engines {
    private static final Logger LOG = LoggerFactory.getLogger(Engines.class);

    /** An engine takes buffers only to load its key. */
    private static final ByteBufAllocator SELDOM_USED = UnpooledByteBufAllocator.DEFAULT;

    /** For resumption. The default would let a flood of logins fill tens of megabytes. */
    private static final int SESSIONS_KEPT = 256;

    private static final Set<Integer> COMMON_CURVE_BITS = Set.of(256, 384);

    /** Under BoringSSL, Netty has the JDK reject a certificate with any other. */
    private static final Pattern COMMON_SIGNATURE = Pattern.compile("SHA\\d+with(RSA|ECDSA)|RSASSA-PSS");

    /** Not one of Netty's, which would load the JDK's whole trust store. */
    private final SSLContext jdk = SSLContext.getInstance("TLS");

    private final @Nullable KeyManagerFactory keys;
    private final TrustManagerFactory trust;
    private final @Nullable String nameCheck;

    /** On the backend leg it is learnt from a handshake, so the first is the JDK's, as is the one after a failure. */
    private volatile boolean commonCertificates;

    /** What the database chose last. It may take no other. */
    private volatile @Nullable String serversCipher;

    private boolean triedBoringSsl;
    private @Nullable SslContext boringSsl;

    private Engines(@Nullable KeyManagerFactory keys, TrustManagerFactory trust, boolean verifyName)
            throws GeneralSecurityException {
        this.keys = keys;
        this.trust = trust;
        this.nameCheck = verifyName ? "HTTPS" : null;
        jdk.init(keys == null ? null : keys.getKeyManagers(), trust.getTrustManagers(), null);
        // A TLS 1.3 session holds on to all that were resumed from it, so while the first is cached each login leaks
        // one.
        jdk.getClientSessionContext().setSessionCacheSize(1);
    }

    /** For the client's leg. Clients are not asked for certificates, so there is nothing to trust. */
    static Engines showing(KeyManagerFactory keys, PublicKey own) throws GeneralSecurityException {
        var engines = new Engines(keys, InsecureTrustManagerFactory.INSTANCE, false);
        engines.commonCertificates = isCommon(own);
        return engines;
    }

    /** For the backend leg. */
    static Engines trusting(TrustManagerFactory trust, boolean verifyName) throws GeneralSecurityException {
        return new Engines(null, trust, verifyName);
    }

    SslHandler accepting() {
        return newHandler(null, -1);
    }

    SslHandler connecting(@Nullable String host, int port) {
        SslHandler handler = newHandler(host, port);
        handler.handshakeFuture().addListener(ended -> {
            if (ended.isSuccess()) {
                SSLSession session = handler.engine().getSession();
                Certificate[] chain = session.getPeerCertificates();
                serversCipher = session.getCipherSuite();
                commonCertificates =
                        isCommon(chain[0].getPublicKey()) && Stream.of(chain).allMatch(Engines::hasCommonSignature);
            } else if (ended.cause() instanceof SSLException) {
                commonCertificates = false;
            }
        });
        return handler;
    }

    private SslHandler newHandler(@Nullable String peerHost, int peerPort) {
        SslContext context = commonCertificates ? boringSsl() : null;
        String cipher = serversCipher;
        SslHandler handler =
                context == null || (cipher != null && !context.cipherSuites().contains(cipher))
                        ? new SslHandler(jdkEngine(peerHost, peerPort))
                        : context.newHandler(SELDOM_USED, peerHost, peerPort);
        // The login's deadline covers the handshake.
        handler.setHandshakeTimeoutMillis(0);
        return handler;
    }

    /** As Netty sets it up, BoringSSL takes neither Ed25519 nor P-521. */
    private static boolean isCommon(PublicKey key) {
        return key instanceof ECPublicKey curved
                ? COMMON_CURVE_BITS.contains(curved.getParams().getOrder().bitLength())
                : key.getAlgorithm().equals("RSA");
    }

    private static boolean hasCommonSignature(Certificate certificate) {
        return certificate instanceof X509Certificate signed
                && COMMON_SIGNATURE.matcher(signed.getSigAlgName()).matches();
    }

    private SSLEngine jdkEngine(@Nullable String peerHost, int peerPort) {
        SSLEngine engine = jdk.createSSLEngine(peerHost, peerPort);
        engine.setUseClientMode(keys == null);
        SSLParameters parameters = engine.getSSLParameters();
        parameters.setEndpointIdentificationAlgorithm(nameCheck);
        engine.setSSLParameters(parameters);
        return engine;
    }

    /** Loaded at first use, so that it adds nothing to a start, nor to the memory of a proxy with plain clients. */
    private synchronized @Nullable SslContext boringSsl() {
        if (!triedBoringSsl) {
            triedBoringSsl = true;
            try {
                OpenSsl.ensureAvailability();
                boringSsl = buildBoringSsl();
            } catch (SSLException | UnsatisfiedLinkError e) {
                LOG.info("The JDK's slower TLS is used, since BoringSSL cannot be set up: {}", e.getMessage());
            }
        }
        return boringSsl;
    }

    private SslContext buildBoringSsl() throws SSLException {
        SSLEngine model = jdkEngine(null, -1);
        SslContextBuilder builder = keys == null ? SslContextBuilder.forClient() : SslContextBuilder.forServer(keys);
        return builder.sslProvider(SslProvider.OPENSSL)
                .trustManager(trust)
                .endpointIdentificationAlgorithm(nameCheck)
                .protocols(model.getEnabledProtocols())
                .ciphers(List.of(model.getEnabledCipherSuites()), SupportedCipherSuiteFilter.INSTANCE)
                .sessionCacheSize(SESSIONS_KEPT)
                .build();
    }
}
