/**
 * The programs behind {@code mortise-check-rdb} and {@code mortise-check-aof}. They read files with the server's own
 * readers, outside OSGi, and ship as {@code tools/mortise-check.jar}.
 */
@NullMarked
package io.mortise.distribution.check;

import org.jspecify.annotations.NullMarked;
