/**
 * Channels, patterns and shard channels, and the notifications that announce changes to keys on them. One broker holds
 * every subscription, so all subscribers see messages in the same order.
 */
@NullMarked
package io.mortise.pubsub;

import org.jspecify.annotations.NullMarked;
