/**
 * Parses Lua 5.1 into a syntax tree whose names are resolved. Names and string literals are Java strings with one
 * character for each byte.
 */
@Export
@Version("0.1.0")
@NullMarked
package io.mortise.lua.syntax;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
