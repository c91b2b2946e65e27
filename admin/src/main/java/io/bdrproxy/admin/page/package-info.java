/** The status page. Its port has no login, so nothing here may show a row's values or a statement's literals. */
@NullMarked
package io.bdrproxy.admin.page;

import org.jspecify.annotations.NullMarked;
