/** A server without Felix, for the tests of Mortise's own modules. Its jar is compiled from the sources of the kernel, the heap engine and the modules; the POM says why. */
@NullMarked
package io.mortise.testkit.server;

import org.jspecify.annotations.NullMarked;
