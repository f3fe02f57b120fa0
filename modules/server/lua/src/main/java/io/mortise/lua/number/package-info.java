/** Converts between numbers and text as C's {@code strtod} and {@code printf} do, which is what Lua programs expect. */
@Export
@Version("0.1.0")
@NullMarked
package io.mortise.lua.number;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
