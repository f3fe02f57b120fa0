package io.mortise.core.setting;

import static java.util.Objects.requireNonNull;

import io.mortise.api.setting.Settings;

/** Who may run the commands that are meant for tests, and that can stall the server or replace its data. */
public enum DebugAccess {
    NO,
    YES,
    LOCAL;

    public static final String REFUSAL = "ERR DEBUG command not allowed. If the enable-debug-command option is set to"
            + " \"local\", you can run it from a local connection, otherwise you need to set this option in the"
            + " configuration file, and then restart the server.";

    static final String SETTING = "enable-debug-command";

    /** Whether the settings let in a client whose end is that {@code host:port}. */
    public static boolean allows(Settings settings, String address) {
        Object access = requireNonNull(settings.find(SETTING)).get();
        return access == YES || (access == LOCAL && (address.startsWith("127.") || address.startsWith("[::1]:")));
    }
}
