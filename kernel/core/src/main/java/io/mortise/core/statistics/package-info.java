/** Counters that cost a thread no atomic operation, and the rates that are sampled from them. */
@NullMarked
package io.mortise.core.statistics;

import org.jspecify.annotations.NullMarked;
