/**
 * Lua's values, and the machine that runs compiled code within the limits of a {@link Host}. In Java a value is null for
 * nil, a {@code Boolean}, a {@code Double}, a {@link LuaString}, a {@link LuaTable}, a {@link LuaFunction}, a
 * {@link Coroutine} or a {@link Userdata}.
 *
 * <p>Strings, builtins, prototypes and read-only tables of such values can be shared among threads. All else belongs to
 * one thread at a time.
 */
@Export
@Version("0.1.0")
@NullMarked
package io.mortise.lua.runtime;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
