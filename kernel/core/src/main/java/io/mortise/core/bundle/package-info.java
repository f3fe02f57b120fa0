/**
 * Keeps one bundle's faults from the rest of the server. It records which bundle made each registration, so that none
 * outlives its bundle, logs the failures of callbacks, and gives a plug-in's callbacks their context class loader.
 */
@NullMarked
package io.mortise.core.bundle;

import org.jspecify.annotations.NullMarked;
