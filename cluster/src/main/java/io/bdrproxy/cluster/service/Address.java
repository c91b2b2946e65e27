package io.bdrproxy.cluster.service;

/** A host name or IP address, and a port. */
public record Address(String host, int port) {
    @Override
    public String toString() {
        return (host.contains(":") ? "[" + host + "]" : host) + ":" + port;
    }
}
