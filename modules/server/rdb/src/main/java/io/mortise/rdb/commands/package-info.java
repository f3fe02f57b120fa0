/**
 * The commands that move single keys in the RDB format: {@code DUMP}, {@code RESTORE} and {@code MIGRATE}. The digests
 * that show whether two servers hold the same data are here too.
 */
@NullMarked
package io.mortise.rdb.commands;

import org.jspecify.annotations.NullMarked;
