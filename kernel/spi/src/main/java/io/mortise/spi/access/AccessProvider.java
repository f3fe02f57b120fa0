package io.mortise.spi.access;

import io.mortise.api.host.StartupException;
import io.mortise.api.session.Users;
import io.mortise.spi.SystemExtension;
import java.util.Map;

/**
 * An extension that decides who may use the server.
 *
 * <p>The newest one is in charge. The kernel passes the charge on while no command runs, and keeps clients out while
 * nobody has it. A server does not start without an authority that was installed, even if that is a plug-in.
 */
public interface AccessProvider extends SystemExtension {

    /**
     * Begins to enforce the rules. The commands of all extensions are known by now.
     *
     * @param state what the last authority has left; empty for the first
     * @throws StartupException to leave the charge where it is
     */
    void startEnforcing(Map<String, String> state) throws StartupException;

    /** Its users, while it is in charge. */
    Users users();

    /** Hears, while it is in charge and no command runs, that commands have come or gone. */
    void commandsChanged();

    /** What it leaves to the next authority. */
    Handoff handoff();

    /** Stops enforcing the rules, which another authority or the kernel does by now. */
    void stopEnforcing();

    /**
     * What outlasts an authority.
     *
     * @param state its users and settings, in a form that its other versions can read
     * @param fallback who may use the server until there is another authority
     */
    record Handoff(Map<String, String> state, FallbackAccess fallback) {}

    /** Who may use a server that has lost its authority. */
    enum FallbackAccess {
        /** There were no rules. */
        EVERYBODY,
        /** There was only protected mode. */
        LOCAL_CLIENTS,
        /** There were rules. */
        NOBODY
    }
}
