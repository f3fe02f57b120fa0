/**
 * What an operator watches a server with: statistics by command and by error, the slow log, latency spikes and
 * {@code MONITOR}. One observer feeds them all.
 */
@NullMarked
package io.mortise.monitoring;

import org.jspecify.annotations.NullMarked;
