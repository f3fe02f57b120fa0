/**
 * Sends the same seeded random commands, valid and not, to Mortise and to a real server, and compares the replies and
 * the data that is left. A command family joins by extending {@link io.mortise.distribution.differential.Family}.
 */
@NullMarked
package io.mortise.distribution.differential;

import org.jspecify.annotations.NullMarked;
