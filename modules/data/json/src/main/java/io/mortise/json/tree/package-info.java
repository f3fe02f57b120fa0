/**
 * A parsed JSON document in a sorted map of bytes. {@code Encoding} has the layout, {@code Node} reads it, and {@code Document} changes it.
 */
@NullMarked
package io.mortise.json.tree;

import org.jspecify.annotations.NullMarked;
