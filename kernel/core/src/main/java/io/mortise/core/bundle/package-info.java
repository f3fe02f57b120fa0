/**
 * Keeps one bundle's faults from the rest of the server. It records which bundle made each registration, so that none
 * outlives its bundle, and logs the failures of callbacks.
 */
@NullMarked
package io.mortise.core.bundle;

import org.jspecify.annotations.NullMarked;
