/**
 * The expressions of {@code APPLY} and {@code FILTER}. A value is a {@code Double}, a {@code String}, a {@code List} of
 * values, or null.
 */
@NullMarked
package io.mortise.search.expression;

import org.jspecify.annotations.NullMarked;
