/**
 * Servers for tests: a process on a free port, which can be any Redis-compatible program, and a Mortise inside the
 * test's own JVM.
 */
@NullMarked
package io.mortise.testkit;

import org.jspecify.annotations.NullMarked;
