package io.mortise.api.command;

/**
 * Runs a command. The arity has been checked and the keys are locked; the kernel sees to the journal, {@code WATCH},
 * notifications and blocked clients.
 */
@FunctionalInterface
public interface Handler {

    /**
     * Writes one reply, or blocks. Handlers run on many threads at once.
     *
     * @throws CommandException to replace what was written with an error; changes to data stay, so check first
     */
    void handle(Call call);
}
