/**
 * Redis's rules for the encoding of a value: the limits, their settings, the names, and the size of a listpack. No
 * engine stores Redis's bytes, but clients see these rules in {@code OBJECT ENCODING}, in the order of small
 * collections and in what {@code XTRIM ~} removes. Each engine's bundle holds a copy of this package.
 */
@NullMarked
package io.mortise.engines.common;

import org.jspecify.annotations.NullMarked;
