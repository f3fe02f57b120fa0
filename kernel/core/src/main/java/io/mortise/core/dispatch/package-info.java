/**
 * Runs each session's requests in order on the thread that read them: checks them, takes their locks, calls their
 * handlers and sends their replies. A session that cannot go on is parked, and its thread serves the others.
 */
@NullMarked
package io.mortise.core.dispatch;

import org.jspecify.annotations.NullMarked;
