/** The table of the commands that are being served, and the observers that see each one run. */
@Export
@Version("0.1.0")
@NullMarked
package io.mortise.spi.command;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
