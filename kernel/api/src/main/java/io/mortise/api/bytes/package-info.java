/**
 * Byte strings, and Redis's rules for reading them as numbers, glob patterns and quoted arguments. Keys, values and
 * arguments are always bytes, because a {@code String} cannot hold arbitrary binary data.
 */
@Export
@Version("0.1.0")
@NullMarked
package io.mortise.api.bytes;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
