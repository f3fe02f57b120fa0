/** Serves what {@code INFO} knows to Prometheus, with a health and a readiness check. It listens only if told to. */
@NullMarked
package io.mortise.metrics;

import org.jspecify.annotations.NullMarked;
