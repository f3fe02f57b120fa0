/**
 * Keeps the data within the Java heap and within {@code maxmemory}. The kernel measures and enforces; which keys are
 * evicted is up to a bundle's policy.
 */
@NullMarked
package io.mortise.core.memory;

import org.jspecify.annotations.NullMarked;
