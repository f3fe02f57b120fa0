/**
 * The commands that run Lua: scripts, which are cached by their digest, and functions, whose libraries are saved with
 * the data. Each run is atomic, and is journalled as the changes that it makes.
 */
@NullMarked
package io.mortise.scripting;

import org.jspecify.annotations.NullMarked;
