/** Writes RESP into memory. Replies, messages and the journal all go through it. */
@NullMarked
package io.mortise.core.wire;

import org.jspecify.annotations.NullMarked;
