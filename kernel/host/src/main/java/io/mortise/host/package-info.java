/**
 * Starts a server. {@link io.mortise.host.Mortise} starts one inside any program. {@link io.mortise.host.Main} starts
 * one as a process of its own, with a log, a pid file and signal handlers.
 */
@NullMarked
package io.mortise.host;

import org.jspecify.annotations.NullMarked;
