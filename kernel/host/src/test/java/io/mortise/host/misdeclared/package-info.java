/** A plug-in with a mistake in how it is published. */
@NullMarked
package io.mortise.host.misdeclared;

import org.jspecify.annotations.NullMarked;
