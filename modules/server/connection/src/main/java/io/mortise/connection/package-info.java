/**
 * The commands with which a client sets up its connection, and with which an operator inspects and ends those of
 * others. What they remember lives in the session's attributes, so it outlasts an upgrade of this bundle.
 */
@NullMarked
package io.mortise.connection;

import org.jspecify.annotations.NullMarked;
