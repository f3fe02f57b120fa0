/** A rate limiter with the arguments and reply of redis-cell. It is also the worked example in the plug-in guide. */
@NullMarked
package io.mortise.throttle;

import org.jspecify.annotations.NullMarked;
