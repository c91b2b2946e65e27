/** What is sent to the target: statements in a pipeline, with every value exact. */
@NullMarked
package io.bdrproxy.replicator.write;

import org.jspecify.annotations.NullMarked;
