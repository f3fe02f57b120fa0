/**
 * The types through which {@link io.mortise.host.Mortise} calls the code that uses Felix. They are public only because
 * that code has a class loader of its own. They are not for programs.
 */
@NullMarked
package io.mortise.host.launch;

import org.jspecify.annotations.NullMarked;
