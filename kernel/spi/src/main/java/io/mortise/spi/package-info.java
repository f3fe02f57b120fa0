/**
 * What system bundles, such as persistence and replication, need beyond the API. Start at
 * {@link io.mortise.spi.SystemServer}. Unlike the API, these packages may change incompatibly between releases.
 *
 * <p>The kernel implements each interface here, unless its description says that a bundle does. A method that requires
 * {@link io.mortise.api.command.Scope#SERVER} must be called while no other command runs: from a handler with that
 * scope, or inside {@link io.mortise.spi.session.Worker#apply}.
 */
@Export
@Version("0.1.0")
@NullMarked
package io.mortise.spi;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
