/** What the program that hosts the framework uses to run the kernel. Bundles need only its exception. */
@Export
@Version("0.2.0")
@NullMarked
package io.mortise.api.host;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
