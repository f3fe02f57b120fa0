/**
 * Keeps the data on disk as Redis does: in a dump that is replaced whole, and in an append-only file that follows the
 * journal. {@code Keeper} decides when each is written, and {@code Recovery} which of them a start loads.
 */
@NullMarked
package io.mortise.persistence;

import org.jspecify.annotations.NullMarked;
