/**
 * Servers for tests: a process on a free port, which can be any Redis-compatible program, and a Mortise inside the
 * test's own JVM. The package also has the real servers that count as the reference, and the options of a test run.
 */
@NullMarked
package io.mortise.testkit;

import org.jspecify.annotations.NullMarked;
