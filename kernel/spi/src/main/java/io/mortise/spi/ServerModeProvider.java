package io.mortise.spi;

import io.mortise.api.Extension;
import io.mortise.api.command.Command;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** An extension whose settings can turn the server into something other than a data store, such as a sentinel. */
public interface ServerModeProvider extends SystemExtension {

    /** What the server is to be, or null for a data store. It is asked once, when the settings have their values. */
    @Nullable
    ServerMode serverMode();

    /** A kind of server. */
    interface ServerMode {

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
