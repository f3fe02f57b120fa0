/**
 * Measures how the dispatch path scales over threads: routing, locking, the handler, the heap engine and the reply. The
 * benchmark's threads stand in for the I/O threads, so no socket and no client takes a core.
 */
@NullMarked
package io.mortise.dispatch;

import org.jspecify.annotations.NullMarked;
