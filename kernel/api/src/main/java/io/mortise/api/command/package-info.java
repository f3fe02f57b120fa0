/**
 * Declaring and handling commands. The kernel derives locking, access checks and {@code COMMAND INFO} from a
 * {@link io.mortise.api.command.Command} declaration. The handler only parses the arguments, reads or changes values,
 * and writes a reply.
 */
@Export
@Version("0.2.0")
@NullMarked
package io.mortise.api.command;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
