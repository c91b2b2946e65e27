/** Reads SQL bytes into tokens exactly as a given server and session would. */
@NullMarked
package io.bdrproxy.policy.lex;

import org.jspecify.annotations.NullMarked;
