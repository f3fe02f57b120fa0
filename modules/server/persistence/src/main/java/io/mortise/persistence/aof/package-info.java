/**
 * The formats of Redis's AOF: its manifest, its commands, and the checksums that Mortise adds. Nothing here
 * needs a server, so a tool can read what the server reads.
 */
@NullMarked
package io.mortise.persistence.aof;

import org.jspecify.annotations.NullMarked;
