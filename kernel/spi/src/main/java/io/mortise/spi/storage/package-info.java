/**
 * Lets the storage bundle decide which engine holds which database. The kernel opens, swaps and closes the stores when
 * that bundle asks it to.
 */
@Export
@Version("0.2.0")
@NullMarked
package io.mortise.spi.storage;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
