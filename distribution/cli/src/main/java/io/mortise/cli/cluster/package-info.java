/**
 * The subcommands of {@code --cluster}, made of the public {@code CLUSTER} commands, so they work on Mortise and on
 * Redis. A change takes time to reach every node, so each subcommand waits until all agree before it goes on or ends.
 */
@NullMarked
package io.mortise.cli.cluster;

import org.jspecify.annotations.NullMarked;
