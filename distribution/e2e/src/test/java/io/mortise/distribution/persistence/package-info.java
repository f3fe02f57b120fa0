/** Kills, signals and restarts real server processes, and checks what their files bring back. */
@NullMarked
package io.mortise.distribution.persistence;

import org.jspecify.annotations.NullMarked;
