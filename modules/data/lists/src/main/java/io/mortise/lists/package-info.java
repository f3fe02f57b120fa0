/**
 * The list commands: pushing and popping at the ends, moving elements between lists, and reading or editing the inside.
 * Each blocking command is in the same class as its non-blocking form, and shares its code.
 */
@NullMarked
package io.mortise.lists;

import org.jspecify.annotations.NullMarked;
