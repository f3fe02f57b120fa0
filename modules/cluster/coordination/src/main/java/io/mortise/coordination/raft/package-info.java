/**
 * The Raft group. Voters run Apache Ratis, and apply its log to their replicated state. The leader sends the same
 * entries to the members that do not vote.
 */
@NullMarked
package io.mortise.coordination.raft;

import org.jspecify.annotations.NullMarked;
