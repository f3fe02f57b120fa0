/**
 * The set commands: those on the members of one set, random choices among them, and the algebra of several sets. A key
 * that does not exist is the empty set.
 */
@NullMarked
package io.mortise.sets;

import org.jspecify.annotations.NullMarked;
