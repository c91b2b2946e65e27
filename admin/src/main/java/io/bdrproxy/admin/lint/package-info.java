/** The lint command: reads migration files as their tools do, and reports what a primary would refuse. */
@NullMarked
package io.bdrproxy.admin.lint;

import org.jspecify.annotations.NullMarked;
