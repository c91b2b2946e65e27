/** Runs a script in thought, with no server, and finds what a primary would refuse. */
@NullMarked
package io.bdrproxy.policy.lint;

import org.jspecify.annotations.NullMarked;
