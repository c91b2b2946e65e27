/** Looks at the settings and the server without changing either, and says how to mend what it finds. */
@NullMarked
package io.bdrproxy.admin.check;

import org.jspecify.annotations.NullMarked;
