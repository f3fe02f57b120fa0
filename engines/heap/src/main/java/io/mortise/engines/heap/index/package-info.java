/**
 * The two ways to find a partition's records: by the hash of the key, and by expiry time. Both hold
 * only numbers, and never read a record.
 */
@NullMarked
package io.mortise.engines.heap.index;

import org.jspecify.annotations.NullMarked;
