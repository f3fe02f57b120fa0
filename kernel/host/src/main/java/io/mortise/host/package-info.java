/**
 * Runs the OSGi framework that holds the kernel and the other bundles, and keeps it in step with the plugins folder.
 * {@link io.mortise.host.Mortise} starts a server inside any program; {@link io.mortise.host.Main} is the command line.
 */
@NullMarked
package io.mortise.host;

import org.jspecify.annotations.NullMarked;
