/**
 * Declaring a command, and answering it. One {@link io.mortise.api.command.Command} drives dispatch, locking,
 * introspection and the reference; its handler only parses arguments, calls typed values and writes a reply.
 */
@Export
@Version("0.2.0")
@NullMarked
package io.mortise.api.command;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
