/**
 * Agreement between servers. A {@link io.mortise.coordination.Member} keeps a {@link io.mortise.coordination.Machine}
 * in step with those of its group, and exchanges direct messages with any other member. Nothing runs until one is
 * opened.
 */
@Export
@Version("0.1.0")
@NullMarked
package io.mortise.coordination;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
