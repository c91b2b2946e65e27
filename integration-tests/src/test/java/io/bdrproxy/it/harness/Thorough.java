package io.bdrproxy.it.harness;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;

/** A scenario that takes too long for every build. {@code -Dbdr.thorough} runs it. */
@Target({ElementType.TYPE, ElementType.METHOD})
@Retention(RetentionPolicy.RUNTIME)
@EnabledIfSystemProperty(named = "bdr.thorough", matches = "true", disabledReason = "-Dbdr.thorough runs it")
public @interface Thorough {}
