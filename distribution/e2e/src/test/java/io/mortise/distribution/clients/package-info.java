/**
 * Uses the server through the client libraries that applications use. Each library has its own handshake, and its own
 * idea of what a reply looks like.
 */
@NullMarked
package io.mortise.distribution.clients;

import org.jspecify.annotations.NullMarked;
