package io.mortise.api;

import io.mortise.api.host.StartupException;
import java.util.Map;

/**
 * Passes state, or a resource that only one version may hold, from the old version of a plug-in to the new one. Implement
 * it in the {@link Extension}'s class, beside that interface.
 *
 * <p>In an upgrade, the new version is {@linkplain Extension#start started} while the old one still serves. The kernel then
 * makes all requests wait, calls {@link #handOver} on the old version and {@link #takeOver} on the new one, and lets the
 * requests go on with the new commands. Both methods must therefore be quick, and cannot run commands.
 */
public interface Handover {

    /**
     * Gives up the resource, and returns the state for the next version. {@link Extension#stop} follows, and must leave alone
     * what was handed over. The values may be objects of the JDK, such as a lock or a channel, but not of the plug-in's own
     * classes or libraries, since each version has its own.
     */
    Map<String, Object> handOver();

    /**
     * Acquires the resource, before any of this version's commands runs. If no version came before, the state is empty. If
     * the next version is refused, this one is called again with the state that it has handed over.
     *
     * @throws StartupException to refuse this version, after releasing what it has acquired
     */
    void takeOver(Map<String, Object> state) throws StartupException;
}
