package io.mortise.storage;

import io.mortise.api.command.Command;
import io.mortise.api.command.Flag;
import io.mortise.api.command.Guard;
import io.mortise.api.command.KeyFlag;
import io.mortise.api.engine.StoreFullException;
import io.mortise.spi.storage.Storage;
import org.jspecify.annotations.Nullable;

/** Refuses a write in advance if its store has no room, so that no write is left half done. */
record StoreFullGuard(Storage storage) implements Guard {

    /** What a stored element takes besides its bytes, roughly. */
    private static final int ELEMENT_OVERHEAD = 16;

    @Override
    public @Nullable String refusal(Attempt attempt) {
        Command command = attempt.command();
        int database = attempt.session().database();
        boolean refused = command.has(Flag.DENY_OOM)
                ? !storage.hasRoom(database, weight(attempt))
                : command.has(Flag.WRITE) && storage.isOverdrawn(database) && !onlyDeletes(command);
        return refused ? new StoreFullException(database).getMessage() : null;
    }

    private static long weight(Attempt attempt) {
        long bytes = 0;
        for (int position = 1; position < attempt.count(); position++) {
            bytes += attempt.bytes(position).length() + ELEMENT_OVERHEAD;
        }
        return bytes;
    }

    private static boolean onlyDeletes(Command command) {
        return command.keySpecs().stream().allMatch(spec -> spec.flags().contains(KeyFlag.DELETE));
    }
}
