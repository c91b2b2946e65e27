package io.bdrproxy.cluster.service;

import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * How to reach a site's database.
 *
 * @param tls if set, every connection to the server has verified TLS
 */
public record BackendSettings(
        Address address,
        String user,
        Password password,
        @Nullable Verification tls) {
    /**
     * How the server's certificate is checked.
     *
     * @param ca a PEM file of the authorities that may have signed it
     * @param verifyName whether it must also name the host in {@code address}
     */
    public record Verification(Path ca, boolean verifyName) {}
}
