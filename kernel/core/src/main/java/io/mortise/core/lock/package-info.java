/**
 * Makes commands atomic across threads: a lock for each partition, and a gate for commands that need everything. No
 * method here waits long unless its name says so; an I/O thread that fails to get a lock parks its session instead.
 */
@NullMarked
package io.mortise.core.lock;

import org.jspecify.annotations.NullMarked;
