/**
 * The commands that open, run and drop a transaction, and those that watch keys for it. The kernel does the queuing,
 * the watching and the locking.
 */
@NullMarked
package io.mortise.transactions;

import org.jspecify.annotations.NullMarked;
