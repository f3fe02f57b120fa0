/** A database as a command's handler sees it, and the events that changes to its keys raise. */
@Export
@Version("0.2.0")
@NullMarked
package io.mortise.api.keyspace;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
