/** Collects the effects of each atomic step, and appends them in order to the journal's sinks. */
@NullMarked
package io.mortise.core.journal;

import org.jspecify.annotations.NullMarked;
