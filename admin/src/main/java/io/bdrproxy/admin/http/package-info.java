/** The probes and the metrics. */
@NullMarked
package io.bdrproxy.admin.http;

import org.jspecify.annotations.NullMarked;
