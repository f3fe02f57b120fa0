/** Runs the modules' tables of requests and replies against the zip. */
@NullMarked
package io.mortise.distribution.table;

import org.jspecify.annotations.NullMarked;
