/**
 * The data types, as operations on elements. Engines implement them, and handlers get them from the keyspace wrapped so
 * that they record their own changes; each command's meaning is therefore written once, above the engines.
 */
@Export
@Version("0.1.0")
@NullMarked
package io.mortise.api.value;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
