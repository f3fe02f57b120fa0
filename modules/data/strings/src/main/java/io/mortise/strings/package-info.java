/**
 * The string commands: those on whole strings, on parts of one, on counters, and the comparison of two. A string is any
 * run of bytes, and is a number only while a command reads it as one.
 */
@NullMarked
package io.mortise.strings;

import org.jspecify.annotations.NullMarked;
