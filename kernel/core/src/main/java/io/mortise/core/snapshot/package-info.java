/**
 * Point-in-time snapshots without a fork. A walk saves the keys in order, and a write to a key that the walk has not
 * reached yet first sets the key's old value, its pre-image, aside.
 */
@NullMarked
package io.mortise.core.snapshot;

import org.jspecify.annotations.NullMarked;
