/**
 * Sends raw bytes, well-formed and not. The expected replies are those of Redis 7.4.
 */
@NullMarked
package io.mortise.distribution.protocol;

import org.jspecify.annotations.NullMarked;
