/** Changes a column by copying it, where the target refuses to. Start at {@link io.bdrproxy.plugins.rewrite.ColumnRewrite}. */
@NullMarked
package io.bdrproxy.plugins.rewrite;

import org.jspecify.annotations.NullMarked;
