/** Compiles the examples in {@code docs/recipes.md}, and holds them to what the page says about them. */
@NullMarked
package io.mortise.distribution.recipes;

import org.jspecify.annotations.NullMarked;
