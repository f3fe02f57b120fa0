package io.mortise.core.session;

import io.mortise.api.Subscription;
import io.mortise.api.command.Command;
import io.mortise.api.command.Handler;

/**
 * What is left to do of a request that awaits slow work.
 *
 * @param command the declaration whose handler began the work
 * @param handler runs in place of that handler, once the work is done
 * @param heldKeys releases the request's keys
 */
public record Continuation(Command command, Handler handler, Subscription heldKeys) {}
