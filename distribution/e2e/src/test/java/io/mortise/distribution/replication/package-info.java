/** Replication between Mortise servers, to and from Redis and Valkey, and under Redis's sentinels. */
@NullMarked
package io.mortise.distribution.replication;

import org.jspecify.annotations.NullMarked;
