/** Runs a parsed query on an index: finds its documents, scores them, and reads their keys. */
@NullMarked
package io.mortise.search.match;

import org.jspecify.annotations.NullMarked;
