/**
 * Clients' connections: each one's queue of requests and its output, the limits on both, and back-pressure. An I/O thread
 * runs the requests of all its ready connections as one batch. A connection that cannot go on is parked, and the thread
 * serves the others.
 */
@NullMarked
package io.mortise.core.connection;

import org.jspecify.annotations.NullMarked;
