/** A connected client, and the users that clients log in as. */
@Export
@Version("0.2.0")
@NullMarked
package io.mortise.api.session;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
