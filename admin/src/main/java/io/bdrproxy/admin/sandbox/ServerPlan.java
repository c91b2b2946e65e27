package io.bdrproxy.admin.sandbox;

import io.bdrproxy.cluster.service.Address;
import java.util.List;

/** What one server is to be, however it is run. */
record ServerPlan(
        Distribution distribution,
        ServerOptions options,
        Address address,
        String rootPassword,
        Scratch scratch,
        Certificates certificates) {
    /** A replication loop can write tens of gigabytes in minutes. */
    static final long FILE_SIZE_LIMIT = 4L << 30;

    List<String> arguments(String certificateDirectory) {
        return options.arguments(distribution, address.port(), certificateDirectory);
    }
}
