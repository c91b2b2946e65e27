package io.bdrproxy.proxy.tls;

import io.bdrproxy.cluster.service.Address;
import io.bdrproxy.cluster.service.BackendSettings;
import io.netty.buffer.ByteBufAllocator;
import io.netty.handler.ssl.SslContext;
import io.netty.handler.ssl.SslContextBuilder;
import io.netty.handler.ssl.SslHandler;
import io.netty.handler.ssl.util.InsecureTrustManagerFactory;
import java.io.IOException;

/** TLS on a session's backend leg. Without a CA it encrypts and verifies nothing, as the mysql client does. */
public final class BackendTls {
    private final Address address;
    private final boolean required;
    private final SslContext context;

    public BackendTls(BackendSettings settings) throws IOException {
        BackendSettings.Verification verification = settings.tls();
        var builder = SslContextBuilder.forClient()
                .endpointIdentificationAlgorithm(verification != null && verification.verifyName() ? "HTTPS" : null);
        if (verification == null) {
            builder.trustManager(InsecureTrustManagerFactory.INSTANCE);
        } else {
            try {
                builder.trustManager(verification.ca().toFile());
            } catch (IllegalArgumentException e) {
                throw new IOException(verification.ca() + " holds no PEM certificate", e);
            }
        }
        this.address = settings.address();
        this.required = verification != null;
        this.context = builder.build();
    }

    /** Whether every backend leg must have TLS, whatever the client's has. */
    public boolean required() {
        return required;
    }

    public SslHandler newHandler(ByteBufAllocator allocator) {
        return Handlers.tuned(context.newHandler(allocator, address.host(), address.port()));
    }
}
