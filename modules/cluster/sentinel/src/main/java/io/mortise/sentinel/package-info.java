/**
 * Redis Sentinel, as clients see it. Each sentinel monitors the servers itself and reports what it sees to its peers. A
 * Raft group decides which sentinel leads a failover, which replica is promoted, and when the switch has happened.
 */
@NullMarked
package io.mortise.sentinel;

import org.jspecify.annotations.NullMarked;
