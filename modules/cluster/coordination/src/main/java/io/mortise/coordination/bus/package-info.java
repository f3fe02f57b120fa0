/**
 * Authenticated requests and answers between members, over blocking sockets. Raft and direct messages share the one
 * port, and so its protection.
 */
@NullMarked
package io.mortise.coordination.bus;

import org.jspecify.annotations.NullMarked;
