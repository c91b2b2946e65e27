/** The {@code demo} command: the product on a throwaway database. */
@NullMarked
package io.bdrproxy.admin.demo;

import org.jspecify.annotations.NullMarked;
