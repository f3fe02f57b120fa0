package io.mortise.api.setting;

import io.mortise.api.command.Scope;
import io.mortise.api.session.Session;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The settings of the kernel and of every extension. The kernel implements this interface. */
public interface Settings {

    /** Returns all settings, sorted by name. */
    List<Setting<?>> all();

    /** Returns the setting with that name or alias, ignoring case, or null. */
    @Nullable
    Setting<?> find(String name);

    /**
     * Changes several settings atomically, as {@code CONFIG SET} does. None may be fixed. Requires
     * {@link Scope#SERVER}.
     *
     * @return null on success, or else the reason why nothing was changed
     */
    @Nullable
    Refusal change(Map<Setting<?>, String> values);

    /** Whether the config file or the command line gave the setting a value, even if that is its default. */
    boolean isConfigured(Setting<?> setting);

    /** Describes where the setting got its value at start-up, such as a file and line, for use in an error message. */
    String originOf(Setting<?> setting);

    /**
     * Returns the value that the setting would have after a rewrite and a restart. That is the command line's value, if
     * there is one, and otherwise the current value.
     */
    <T> T afterRestart(Setting<T> setting);

    /**
     * Like {@link #originOf(Setting)}, for one line of a {@link Format#repeated} setting. The line is an index into the
     * value.
     */
    String originOf(Setting<?> setting, int line);

    /**
     * Updates the config file atomically, as {@code CONFIG REWRITE} does. Lines that are already right are kept.
     * Thread-safe.
     *
     * @throws IOException if the file cannot be written, or if the server has no config file
     */
    void rewrite() throws IOException;

    /**
     * Returns whether {@code enable-protected-configs} lets the client change {@linkplain Setting#protect protected}
     * settings.
     */
    boolean trusts(Session session);

    /**
     * Replaces a file atomically, so that a crash leaves either the old or the new content. Keeps the file's
     * permissions.
     */
    void replaceFile(Path file, byte[] content) throws IOException;

    /** The config file that the server started with, or null. */
    @Nullable
    Path file();

    /** The data folder. */
    Path directory();

    /** The longest string that a client may send or build, in bytes. */
    int maxStringLength();

    /** Whether {@code hide-user-data-from-log} is on. */
    boolean hidesUserData();

    /**
     * Returns the text, or a placeholder if {@link #hidesUserData}. Use it before logging text that may quote a key or
     * a value.
     */
    default String forLog(String userData) {
        return hidesUserData() ? "(redacted)" : userData;
    }

    /** Why a change was refused, and for which setting. */
    record Refusal(Setting<?> setting, String reason) {}
}
