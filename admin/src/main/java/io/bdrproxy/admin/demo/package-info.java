/** The {@code demo} command: the product on throwaway databases. */
@NullMarked
package io.bdrproxy.admin.demo;

import org.jspecify.annotations.NullMarked;
