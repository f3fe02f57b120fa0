/** Sentinels as their clients and operators use them, and under faults. */
@NullMarked
package io.mortise.distribution.sentinel;

import org.jspecify.annotations.NullMarked;
