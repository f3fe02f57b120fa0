/**
 * The list commands: those that push and pop at the ends, move elements between lists, and read or edit the middle. Each
 * blocking command stands beside the one that it extends, and shares its code.
 */
@NullMarked
package io.mortise.lists;

import org.jspecify.annotations.NullMarked;
