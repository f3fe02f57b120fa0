/**
 * Runs many connections at once, on several I/O threads. Each test keeps an invariant that only a command seen half
 * done could break.
 */
@NullMarked
package io.mortise.distribution.concurrency;

import org.jspecify.annotations.NullMarked;
