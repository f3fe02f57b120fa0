/**
 * The {@code JSON.*} commands. A handler selects values with a path, changes them in a {@code Document}, and then saves the document. A command that fails has therefore changed nothing.
 */
@NullMarked
package io.mortise.json;

import org.jspecify.annotations.NullMarked;
