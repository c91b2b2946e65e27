package io.bdrproxy.admin.sandbox;

import java.util.function.Function;

/** Where the servers of one kind come from. */
record Source(String description, Function<ServerPlan, ServerProcess> factory) {}
