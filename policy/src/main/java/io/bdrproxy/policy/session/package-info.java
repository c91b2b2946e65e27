/** What a statement leaves behind in its session, and so what a move to another server must carry. */
@NullMarked
package io.bdrproxy.policy.session;

import org.jspecify.annotations.NullMarked;
