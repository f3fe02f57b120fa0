/**
 * The sorted-set commands. Every range, whether given by rank, score or member, is first turned into a {@link
 * io.mortise.sortedsets.RankRange} of ranks, so reading, counting, storing and removing are each written once.
 */
@NullMarked
package io.mortise.sortedsets;

import org.jspecify.annotations.NullMarked;
