/**
 * Redis's data types, as operations on their elements. Storage engines implement these interfaces. Handlers get them
 * from the {@link io.mortise.api.keyspace.Keyspace}, in a wrapper that journals each change. A command is therefore
 * written once, and works on every engine.
 */
@Export
@Version("0.2.0")
@NullMarked
package io.mortise.api.value;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
