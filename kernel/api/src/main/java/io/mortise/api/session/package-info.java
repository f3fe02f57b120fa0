/** The state of a client's connection: its database, its protocol, its transaction, and messages sent to it. */
@Export
@Version("0.2.0")
@NullMarked
package io.mortise.api.session;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
