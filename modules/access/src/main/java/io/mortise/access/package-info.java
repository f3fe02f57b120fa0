/** Decides who may use the server: whoever knows the password, or, without one, clients on the same machine. */
@NullMarked
package io.mortise.access;

import org.jspecify.annotations.NullMarked;
