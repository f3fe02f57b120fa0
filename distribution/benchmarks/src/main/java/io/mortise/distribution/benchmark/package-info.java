/**
 * Measures Mortise beside Redis and Valkey, with the stock {@code redis-benchmark} as the client. The script {@code
 * distribution/benchmarks/run} starts it. It needs Linux, and is not part of the zip.
 */
@NullMarked
package io.mortise.distribution.benchmark;

import org.jspecify.annotations.NullMarked;
