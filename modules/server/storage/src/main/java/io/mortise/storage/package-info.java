/**
 * Decides which engine holds which database. It moves data between engines while clients are served, and keeps the
 * stores of persistent engines over a clean restart.
 */
@NullMarked
package io.mortise.storage;

import org.jspecify.annotations.NullMarked;
