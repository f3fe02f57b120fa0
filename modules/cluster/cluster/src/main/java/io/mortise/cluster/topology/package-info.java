/**
 * What a cluster agrees on: its nodes, its shards with their slots and in-sync sets, and the changes to them. It is
 * pure: nothing here reads a clock, a file or a socket, so every node derives the same state from the same log.
 */
@NullMarked
package io.mortise.cluster.topology;

import org.jspecify.annotations.NullMarked;
