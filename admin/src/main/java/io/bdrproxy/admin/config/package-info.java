/** Reads the settings file. No message from here shows a value, since any of them may hold a misplaced password. */
@NullMarked
package io.bdrproxy.admin.config;

import org.jspecify.annotations.NullMarked;
