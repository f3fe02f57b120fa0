/** The settings of the config file, the command line and {@code CONFIG}. Each bundle declares its own. */
@Export
@Version("0.2.0")
@NullMarked
package io.mortise.api.setting;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
