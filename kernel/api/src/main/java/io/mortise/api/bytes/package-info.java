/**
 * Byte strings, and the ways Redis reads them: as numbers, patterns and quoted words. Keys, values and arguments are
 * always bytes, and never pass through {@code String}.
 */
@Export
@Version("0.1.0")
@NullMarked
package io.mortise.api.bytes;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
