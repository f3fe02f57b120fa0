/** What the kernel keeps for each client between its commands: its state, its transaction and its waiting messages. */
@NullMarked
package io.mortise.core.session;

import org.jspecify.annotations.NullMarked;
