package io.bdrproxy.proxy.tls;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.bdrproxy.proxy.server.ProxySettings;
import java.math.BigInteger;
import java.nio.file.Path;
import java.security.interfaces.ECPrivateKey;
import java.util.Base64;
import org.junit.jupiter.api.Test;

class PemFilesTest {
    private static final ProxySettings.Certificate PATHS =
            new ProxySettings.Certificate(Path.of("crt"), Path.of("key"));

    private static String pem(String label, byte[] content) {
        return "-----BEGIN " + label + "-----\r\n" + Base64.getMimeEncoder().encodeToString(content) + "\r\n-----END "
                + label + "-----";
    }

    private static String certificate(Identity identity) throws Exception {
        return pem("CERTIFICATE", identity.chain().getFirst().getEncoded());
    }

    private static String key(Identity identity) {
        return pem("PRIVATE KEY", identity.key().getEncoded());
    }

    @Test
    void theKeyMayShareItsFileAndHaveOpenSslsOlderForm() throws Exception {
        Identity identity = Identity.selfSigned();
        String both = "Bag Attributes\n" + key(identity) + "\n" + certificate(identity);
        assertThat(new PemFiles(PATHS, both, both).engines()).isNotNull();

        BigInteger secret = ((ECPrivateKey) identity.key()).getS();
        byte[] bare = Der.value(
                Der.SEQUENCE,
                Der.value(Der.INTEGER, new byte[] {1}),
                Der.value(Der.OCTET_STRING, secret.toByteArray()));
        assertThat(new PemFiles(PATHS, both, pem("EC PRIVATE KEY", bare)).engines())
                .isNotNull();
    }

    @Test
    void aChainCutAnywhereOrAStrangersKeyIsRefused() throws Exception {
        Identity identity = Identity.selfSigned();
        String whole = certificate(identity);
        for (int length = 30; length < whole.length() - 30; length += 7) {
            String cut = whole + "\n" + whole.substring(0, length);
            assertThatThrownBy(new PemFiles(PATHS, cut, key(identity))::engines)
                    .hasMessage("crt is not a whole PEM file");
        }
        assertThatThrownBy(new PemFiles(PATHS, whole, key(Identity.selfSigned()))::engines)
                .hasMessage("key is not the key of the first certificate in crt");
    }
}
