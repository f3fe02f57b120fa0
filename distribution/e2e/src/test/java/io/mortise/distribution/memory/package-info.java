/** Tests of the limits on memory: for data, for clients, and on a small Java heap. They also cover eviction. */
@NullMarked
package io.mortise.distribution.memory;

import org.jspecify.annotations.NullMarked;
