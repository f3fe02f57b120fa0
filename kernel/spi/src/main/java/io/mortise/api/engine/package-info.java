/**
 * What a storage engine implements. An engine stores entries and nothing more: the kernel does the locking, decides when
 * something has expired, deletes empty collections and keeps the journal.
 */
@Export
@Version("0.2.0")
@NullMarked
package io.mortise.api.engine;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
