/**
 * The hash commands: reading and writing fields, and their expiry. The kernel removes expired fields, so a handler here
 * only sets and reads their times.
 */
@NullMarked
package io.mortise.hashes;

import org.jspecify.annotations.NullMarked;
