package io.bdrproxy.cluster.service;

import java.security.cert.X509Certificate;
import java.util.List;
import javax.net.ssl.SSLSession;
import javax.net.ssl.TrustManager;
import org.mariadb.jdbc.Configuration;
import org.mariadb.jdbc.HostAddress;
import org.mariadb.jdbc.client.tls.MariaDbX509TrustingManager;
import org.mariadb.jdbc.export.ExceptionFactory;
import org.mariadb.jdbc.plugin.tls.main.DefaultTlsSocketPlugin;

/**
 * With the driver's {@code allow} mode, this gives what the mysql client does by default: TLS if the greeting offers
 * it, whatever the certificate. The driver's {@code trust} mode would instead hang up on a server without TLS, and the
 * server counts that toward blocking our address. Public for the driver's service loader.
 */
public final class UnverifiedTls extends DefaultTlsSocketPlugin {
    static final String TYPE = "bdr-unverified";

    /** The certificates of this thread's last handshake. The driver offers no way to ask for them. */
    static final ThreadLocal<List<X509Certificate>> SHOWN = ThreadLocal.withInitial(List::of);

    @Override
    public String type() {
        return TYPE;
    }

    @Override
    public TrustManager[] getTrustManager(Configuration configuration, ExceptionFactory errors, HostAddress host) {
        return new TrustManager[] {
            new MariaDbX509TrustingManager() {
                @Override
                public void checkServerTrusted(X509Certificate[] chain, String authenticationType) {
                    SHOWN.set(List.of(chain));
                }
            }
        };
    }

    @Override
    public void verify(String host, SSLSession session, long serverThreadId) {}
}
