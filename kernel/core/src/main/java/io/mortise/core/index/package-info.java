/**
 * Keeps plug-ins' indexes equal to the stored keys. Each {@link io.mortise.api.keyspace.Indexer} is given the existing keys
 * by a walk in the background, and every later change by the code that makes it.
 */
@NullMarked
package io.mortise.core.index;

import org.jspecify.annotations.NullMarked;
