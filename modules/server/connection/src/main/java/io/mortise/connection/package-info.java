/**
 * The commands with which a client sets up its connection, and with which an operator inspects and ends those of
 * others. Their state is kept in the session's attributes, so it survives an upgrade of this bundle.
 */
@NullMarked
package io.mortise.connection;

import org.jspecify.annotations.NullMarked;
