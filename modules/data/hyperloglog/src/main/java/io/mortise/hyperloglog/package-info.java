/**
 * Commands that estimate the number of distinct elements. A counter is an ordinary string in one of Redis's two byte
 * formats, so it can move between the servers.
 */
@NullMarked
package io.mortise.hyperloglog;

import org.jspecify.annotations.NullMarked;
