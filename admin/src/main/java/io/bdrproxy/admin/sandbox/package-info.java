/** Real, throwaway database servers on loopback, and their client programs, for the demo and the tests. */
@NullMarked
package io.bdrproxy.admin.sandbox;

import org.jspecify.annotations.NullMarked;
