package io.mortise.spi;

import io.mortise.api.Extension;
import io.mortise.api.command.Command;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * An extension that can make the server something other than a data store, such as a sentinel. A bundle implements it.
 */
public interface ServerModeProvider extends SystemExtension {

    /**
     * Returns the server's mode, or null for a data store. The kernel calls this once, after it has assigned the
     * settings.
     */
    @Nullable
    ServerMode serverMode();

    /** A kind of server. */
    interface ServerMode {

        /** Returns the name that {@code HELLO} and {@code INFO} show. */
        String mode();

        /** Returns the defaults that differ in this mode, by the setting's name. */
        Map<String, String> defaults();

        /** Returns the extension that is started in place of the provider. */
        Extension extension();

        /**
         * Returns whether the extensions of the bundle with that symbolic name start in this mode. The host's always
         * do.
         */
        boolean runs(String bundle);

        /** Returns whether this mode serves a command of one of those bundles. */
        boolean serves(Command command);
    }
}
