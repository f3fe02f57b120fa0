/** The command table, and the requests that are resolved against it. */
@NullMarked
package io.mortise.core.command;

import org.jspecify.annotations.NullMarked;
