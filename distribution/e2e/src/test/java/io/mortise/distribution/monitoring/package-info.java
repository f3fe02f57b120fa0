/** Statistics, the slow log, monitors, pauses and metrics, as an operator uses them. */
@NullMarked
package io.mortise.distribution.monitoring;

import org.jspecify.annotations.NullMarked;
