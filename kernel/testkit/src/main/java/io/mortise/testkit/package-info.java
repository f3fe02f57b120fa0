/**
 * What a test needs to talk to a server: a binary-safe RESP2 and RESP3 client, a model of replies that keeps every
 * distinction on the wire, and a server process on a free port. It works with any Redis-compatible server.
 */
@NullMarked
package io.mortise.testkit;

import org.jspecify.annotations.NullMarked;
