/**
 * The kernel's side of cluster mode. It finds each request's hash slot, and asks the one {@link
 * io.mortise.spi.routing.Router} whether that is served here.
 */
@Export
@Version("0.1.0")
@NullMarked
package io.mortise.spi.routing;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
