/** The instruction set of the register machine, which the compiler writes and the runtime executes. */
@Export
@Version("0.1.0")
@NullMarked
package io.mortise.lua.bytecode;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
