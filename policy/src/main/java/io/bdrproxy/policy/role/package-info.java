/** The role matrix: which classes of DDL each role runs. */
@NullMarked
package io.bdrproxy.policy.role;

import org.jspecify.annotations.NullMarked;
