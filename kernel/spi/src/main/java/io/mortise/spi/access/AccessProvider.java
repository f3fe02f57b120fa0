package io.mortise.spi.access;

import io.mortise.api.host.StartupException;
import io.mortise.api.session.Users;
import io.mortise.spi.SystemExtension;
import java.util.Map;

/**
 * An extension that enforces access control. A bundle implements it.
 *
 * <p>The provider that was loaded last is the active one. The kernel switches providers while no command runs. If the
 * active provider is unloaded without a successor, the kernel applies its {@link FallbackAccess}. If an installed
 * provider fails to start, the server does not start, even if the provider is a plug-in.
 */
public interface AccessProvider extends SystemExtension {

    /**
     * Makes this provider the active one. The commands of all extensions are known by now.
     *
     * @param state the previous provider's {@link Handoff#state}, or an empty map for the first provider
     * @throws StartupException to keep the previous provider active
     */
    void startEnforcing(Map<String, String> state) throws StartupException;

    /** Returns the users. It is called only while this provider is active. */
    Users users();

    /** Tells the active provider that commands were added or removed. No command runs meanwhile. */
    void commandsChanged();

    /** Returns what the next provider needs to take over. */
    Handoff handoff();

    /** Deactivates this provider. Another provider, or the kernel's fallback, is already in force. */
    void stopEnforcing();

    /**
     * What one provider passes to the next.
     *
     * @param state the users and settings, in a form that other versions of the provider can read
     * @param fallback who may use the server until the next provider starts
     */
    record Handoff(Map<String, String> state, FallbackAccess fallback) {}

    /** Who may use the server while it has no provider. */
    enum FallbackAccess {
        /** Any client, because the provider had no rules. */
        EVERYBODY,
        /** Only local clients, because the provider enforced nothing but protected mode. */
        LOCAL_CLIENTS,
        /** No client, because the provider had rules. */
        NOBODY
    }
}
