/**
 * The engines' stores, each with its locks and key counts, and the hashing that places a key in them. Nothing here knows
 * of databases, commands or expiry.
 */
@NullMarked
package io.mortise.core.store;

import org.jspecify.annotations.NullMarked;
