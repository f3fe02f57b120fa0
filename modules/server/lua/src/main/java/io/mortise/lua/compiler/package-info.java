/** Compiles a syntax tree to the instructions of the register machine, in one pass over each function. */
@Export
@Version("0.1.0")
@NullMarked
package io.mortise.lua.compiler;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
