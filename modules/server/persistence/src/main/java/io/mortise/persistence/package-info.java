/**
 * Keeps the data on disk as Redis does: in an RDB file that is replaced whole, and in an append-only file (AOF) that
 * follows the journal. {@code SaveScheduler} decides when each is written, and {@code Recovery} decides which is loaded
 * at start-up.
 */
@NullMarked
package io.mortise.persistence;

import org.jspecify.annotations.NullMarked;
