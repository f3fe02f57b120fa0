package io.mortise.api;

import io.mortise.api.command.Command;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** An extension whose settings can turn the server into something other than a data store, such as a sentinel. */
public interface Specialist extends Extension {

    /** What the server is to be, or null for a data store. It is asked once, when the settings have their values. */
    @Nullable
    Specialty specialty();

    /** A kind of server. */
    interface Specialty {

        /** Its name in {@code HELLO} and {@code INFO}. */
        String mode();

        /** Other defaults for some settings, by name. */
        Map<String, String> defaults();

        /** The extension that runs in place of the specialist. */
        Extension extension();

        /** Whether the extensions of another bundle, by its symbolic name, run at all. The host's always do. */
        boolean runs(String bundle);

        /** Whether a command of theirs is served. */
        boolean serves(Command command);
    }
}
