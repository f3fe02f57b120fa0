/**
 * Runs the tables of request and recorded reply under {@code src/test/resources/tables}, and records their replies from
 * a real server. {@code docs/testing.md} gives the format.
 */
@NullMarked
package io.mortise.testkit.table;

import org.jspecify.annotations.NullMarked;
