/**
 * Redis's RDB format, for files, full syncs and {@code DUMP} payloads. {@link io.mortise.rdb.RdbWriter} writes it, and
 * {@link io.mortise.rdb.RdbReader} reads it into an {@link io.mortise.rdb.RdbLoader} or an
 * {@link io.mortise.rdb.RdbChecker}.
 */
@Export
@Version("0.1.0")
@NullMarked
package io.mortise.rdb;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
