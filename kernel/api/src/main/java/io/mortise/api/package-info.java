/**
 * The way into Mortise for a bundle. A bundle publishes an {@link io.mortise.api.Extension} service and is handed the
 * {@link io.mortise.api.Server}; the built-in bundles have no other way in.
 */
@Export
@Version("0.2.0")
@NullMarked
package io.mortise.api;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
