/** The statements that begin with ADMIN. */
@NullMarked
package io.bdrproxy.admin.sql;

import org.jspecify.annotations.NullMarked;
