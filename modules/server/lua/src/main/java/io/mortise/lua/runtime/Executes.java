package io.mortise.lua.runtime;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Marks the method that executes an opcode, which both the {@link Dispatcher} and a {@link CompiledFunction} call. It takes
 * the interpreter, the running frame and the instruction. If it returns a boolean, that tells whether to jump.
 *
 * <p>Such a method handles its most common case itself and calls another for the rest, so that the JVM inlines it.
 */
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.METHOD)
@interface Executes {
    int value();
}
