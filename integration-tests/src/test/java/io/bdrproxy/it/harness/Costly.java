package io.bdrproxy.it.harness;

import io.bdrproxy.admin.sandbox.ServerKind;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/** On a class or a method with {@link EachKind}: it runs on this kind alone, if that can be had, except with {@code -Dbdr.thorough}. */
@Target({ElementType.METHOD, ElementType.TYPE})
@Retention(RetentionPolicy.RUNTIME)
public @interface Costly {
    ServerKind value();
}
