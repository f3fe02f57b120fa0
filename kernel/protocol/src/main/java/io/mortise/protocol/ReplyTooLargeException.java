package io.mortise.protocol;

import io.mortise.api.command.CommandException;

/** A reply is larger than its limit, or than the free part of the Java heap. */
public final class ReplyTooLargeException extends CommandException {
    private static final long serialVersionUID = 1L;

    ReplyTooLargeException(String message) {
        super(message);
    }
}
