/**
 * Redis's access control lists: users, their passwords and their rules. While no password or rule restricts anybody,
 * this bundle adds no cost to a command.
 */
@NullMarked
package io.mortise.access;

import org.jspecify.annotations.NullMarked;
