/**
 * Tests that data passes between Mortise and real servers unchanged: in files, in {@code DUMP} payloads and by
 * {@code MIGRATE}. The programs that check files are tested here too.
 */
@NullMarked
package io.mortise.distribution.rdb;

import org.jspecify.annotations.NullMarked;
