/**
 * Runs Felix, installs the shipped bundles, and loads the jars of the plugins folder. A private class loader defines
 * this package, so no other package may name its classes.
 */
@NullMarked
package io.mortise.host.framework;

import org.jspecify.annotations.NullMarked;
