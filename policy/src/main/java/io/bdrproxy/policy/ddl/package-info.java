/** Decides whether one statement's schema change can be replicated. */
@NullMarked
package io.bdrproxy.policy.ddl;

import org.jspecify.annotations.NullMarked;
