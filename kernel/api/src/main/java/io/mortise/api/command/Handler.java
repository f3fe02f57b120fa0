package io.mortise.api.command;

/**
 * The code of a command.
 *
 * <p>Before the call, the kernel checks the arity and the client's rights, and locks the declared keys. Afterwards it
 * journals the changes, invalidates {@code WATCH}, raises keyspace events and wakes blocked clients.
 *
 * <p>The handler validates the arguments, reads or changes the keys, and replies. It normally runs on an I/O thread, so
 * it must not wait, unless the command has {@link Flag#LONG_RUNNING}.
 */
@FunctionalInterface
public interface Handler {

    /**
     * Writes exactly one reply, or blocks the client. A handler is called on many threads at once.
     *
     * @throws CommandException to replace the reply with an error. Changes are not undone, so validate before writing.
     */
    void handle(Call call);
}
