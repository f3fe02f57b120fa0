/**
 * Puts the kernel together: it follows the services that bundles publish, and starts and stops the server. It names no
 * command and no engine.
 */
@NullMarked
package io.mortise.core;

import org.jspecify.annotations.NullMarked;
