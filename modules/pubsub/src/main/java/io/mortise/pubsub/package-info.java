/**
 * Channels, patterns and shard channels, and the notifications that announce changes to keys on them. Subscriptions
 * change only while no other command runs, so publishers on any thread read them without a lock.
 */
@NullMarked
package io.mortise.pubsub;

import org.jspecify.annotations.NullMarked;
