/** The verify command: which servers to compare, and how the result is shown. */
@NullMarked
package io.bdrproxy.admin.verify;

import org.jspecify.annotations.NullMarked;
