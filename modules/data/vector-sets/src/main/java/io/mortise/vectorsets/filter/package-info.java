/**
 * The expressions of {@code VSIM ... FILTER}, which test an element's JSON attributes. A value in an expression is a {@code
 * Double}, the {@code Bytes} of a string, a {@code List} of values, or {@code Values.NULL}.
 */
@NullMarked
package io.mortise.vectorsets.filter;

import org.jspecify.annotations.NullMarked;
