/**
 * A sandboxed Lua 5.1 interpreter, and a view of its stack that is safe for any bytes. It knows nothing of commands.
 * The sandbox itself is written in Lua, in {@code sandbox.lua}.
 */
@NullMarked
package io.mortise.scripting.lua;

import org.jspecify.annotations.NullMarked;
