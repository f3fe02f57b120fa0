/**
 * The kernel's part of cluster mode. The kernel computes each request's hash slot, and asks the
 * {@link io.mortise.spi.routing.Router} whether this node serves it.
 */
@Export
@Version("0.1.0")
@NullMarked
package io.mortise.spi.routing;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
