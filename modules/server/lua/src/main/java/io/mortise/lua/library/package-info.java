/** Lua's standard library, without {@code io}, {@code os}, {@code debug} and modules. Nothing here leads out of the JVM. */
@Export
@Version("0.1.0")
@NullMarked
package io.mortise.lua.library;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
