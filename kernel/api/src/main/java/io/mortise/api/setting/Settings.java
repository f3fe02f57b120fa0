package io.mortise.api.setting;

import io.mortise.api.command.Scope;
import io.mortise.api.session.Session;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The settings of the kernel and of every extension. */
public interface Settings {

    /** All of them, by name. */
    List<Setting<?>> all();

    /** The setting with that name or alias, in either letter case. */
    @Nullable
    Setting<?> find(String name);

    /**
     * Gives settings that are not fixed new values, all or none. Needs {@link Scope#SERVER}.
     *
     * @return null, or why nothing changed
     */
    @Nullable
    Refusal change(Map<Setting<?>, String> values);

    /** Whether the config file or the command line gave the setting a value, even if that is its default. */
    boolean isConfigured(Setting<?> setting);

    /** Where the setting was last given at start-up, for a message about its value. */
    String originOf(Setting<?> setting);

    /** The value after a restart from a rewritten file: the one that the command line gives, or else the present one. */
    <T> T afterRestart(Setting<T> setting);

    /** Where a line of a {@linkplain Format#repeated repeated} setting was given, by its index in the value. */
    String originOf(Setting<?> setting, int line);

    /**
     * Brings the config file up to date in one atomic step, and leaves alone what is right already. Safe on any thread.
     *
     * @throws IOException also if there is no config file
     */
    void rewrite() throws IOException;

    /** Whether {@code enable-protected-configs} lets the client change {@linkplain Setting#protect protected} ones. */
    boolean trusts(Session session);

    /** Replaces a file of settings so that a crash leaves the old content or the new. It keeps who may read it. */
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

    /** Text that may quote a key or a value, such as a command's error, as the log may show it. */
    default String forLog(String userData) {
        return hidesUserData() ? "(redacted)" : userData;
    }

    /** Why a change was refused, and for which setting. */
    record Refusal(Setting<?> setting, String reason) {}
}
