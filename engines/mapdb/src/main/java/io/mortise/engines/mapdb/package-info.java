/**
 * The engine {@code mapdb}: records in MapDB's direct store, in files that may be larger than memory. Its commands run on
 * workers, because any of them may wait for the disk.
 */
@NullMarked
package io.mortise.engines.mapdb;

import org.jspecify.annotations.NullMarked;
