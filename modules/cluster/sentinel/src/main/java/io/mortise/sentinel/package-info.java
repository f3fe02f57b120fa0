/**
 * Redis Sentinel, as clients see it. Each sentinel watches the servers for itself and tells its colleagues what it sees.
 * Who may fail over, to which replica, and when that has happened, is agreed in a Raft group.
 */
@NullMarked
package io.mortise.sentinel;

import org.jspecify.annotations.NullMarked;
