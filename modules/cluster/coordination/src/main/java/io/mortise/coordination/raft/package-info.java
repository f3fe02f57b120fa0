/**
 * The group. Voters run Apache Ratis, whose log feeds each one's ledger, and the leader passes the same entries on to
 * the members that only follow.
 */
@NullMarked
package io.mortise.coordination.raft;

import org.jspecify.annotations.NullMarked;
