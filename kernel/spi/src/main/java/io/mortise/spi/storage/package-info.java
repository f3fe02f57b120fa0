/**
 * Which store holds which database, for the one bundle that decides it. The kernel opens, swaps and closes stores; when
 * and why is left to that bundle.
 */
@Export
@Version("0.2.0")
@NullMarked
package io.mortise.spi.storage;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
