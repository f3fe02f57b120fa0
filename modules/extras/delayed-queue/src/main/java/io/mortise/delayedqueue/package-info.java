/** A queue whose jobs become due at a given time. It shows a data type of its own, a blocking command and timers. */
@NullMarked
package io.mortise.delayedqueue;

import org.jspecify.annotations.NullMarked;
