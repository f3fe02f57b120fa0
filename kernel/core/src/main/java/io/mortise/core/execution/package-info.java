/**
 * Runs requests. Each thread has a {@link io.mortise.core.execution.CommandExecutor}, which resolves a request, takes
 * its locks, checks it, runs its handler and commits its changes. Nothing here knows of sockets.
 */
@NullMarked
package io.mortise.core.execution;

import org.jspecify.annotations.NullMarked;
