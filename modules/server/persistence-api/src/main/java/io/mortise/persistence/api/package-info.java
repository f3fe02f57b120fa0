/**
 * The service through which the storage and replication bundles work with the RDB file and the AOF.
 *
 * <p>All three bundles carry a copy of this package, which they both export and import. OSGi wires them to one
 * copy, and storage and replication still resolve when the persistence bundle is not installed.
 */
@Export(substitution = Export.Substitution.CONSUMER)
@Version("0.1.0")
@NullMarked
package io.mortise.persistence.api;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
