/**
 * Tests of {@code mortise-cli} beside {@code redis-cli}, and of Redis's own tools against Mortise. Ours runs in the
 * tests' process, except where the launch script or the terminal is the point.
 */
@NullMarked
package io.mortise.distribution.cli;

import org.jspecify.annotations.NullMarked;
