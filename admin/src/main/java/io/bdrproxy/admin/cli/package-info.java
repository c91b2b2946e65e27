/** The commands, and the wiring of a running process. */
@NullMarked
package io.bdrproxy.admin.cli;

import org.jspecify.annotations.NullMarked;
