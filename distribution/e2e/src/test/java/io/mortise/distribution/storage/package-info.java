/** Restarts of servers on persistent engines, and moves between engines. */
@NullMarked
package io.mortise.distribution.storage;

import org.jspecify.annotations.NullMarked;
