/**
 * Decides which engine holds which database. It migrates data between engines while clients are served, and reopens the
 * stores of persistent engines after a clean restart.
 */
@NullMarked
package io.mortise.storage;

import org.jspecify.annotations.NullMarked;
