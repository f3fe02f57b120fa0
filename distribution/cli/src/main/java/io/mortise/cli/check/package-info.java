/**
 * {@code --migrate-check}: finds out what of a running Redis or Valkey would not work on Mortise. It only reads from that
 * server, and tries what it finds on a scratch Mortise, so no list of features has to be kept up to date.
 */
@NullMarked
package io.mortise.cli.check;

import org.jspecify.annotations.NullMarked;
