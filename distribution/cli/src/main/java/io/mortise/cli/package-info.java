/**
 * The program {@code mortise-cli}: its options, and the choice of what to do. It takes what {@code redis-cli} takes and prints as that does, so that scripts and habits carry over.
 */
@NullMarked
package io.mortise.cli;

import org.jspecify.annotations.NullMarked;
