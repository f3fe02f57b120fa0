/** The exception with which an extension, or a whole server, fails to start. */
@Export
@Version("0.2.0")
@NullMarked
package io.mortise.api.host;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
