package io.mortise.core.setting;

import static java.util.Objects.requireNonNull;

import io.mortise.api.command.Command;
import io.mortise.api.command.Flag;
import io.mortise.api.session.Session;
import io.mortise.api.setting.Settings;
import org.jspecify.annotations.Nullable;

/** Who may run the commands that can stall the server, replace its data or change its code. */
public enum CommandAccess {
    NO,
    YES,
    LOCAL;

    static final String DEBUG_SETTING = "enable-debug-command";
    static final String MODULE_SETTING = "enable-module-command";

    boolean includes(Session session) {
        return this == YES || (this == LOCAL && session.isLocal());
    }

    /** Why the settings keep the command from the client, or null. */
    public static @Nullable String refusal(Settings settings, Command command, Session session) {
        if (command.has(Flag.DEBUGGING)) {
            return refusal(settings, DEBUG_SETTING, "DEBUG", session);
        }
        return command.has(Flag.LOADS_CODE) ? refusal(settings, MODULE_SETTING, "MODULE", session) : null;
    }

    private static @Nullable String refusal(Settings settings, String setting, String name, Session session) {
        if (((CommandAccess) requireNonNull(settings.find(setting)).get()).includes(session)) {
            return null;
        }
        return "ERR " + name + " command not allowed. If the " + setting + " option is set to"
                + " \"local\", you can run it from a local connection, otherwise you need to set this option in the"
                + " configuration file, and then restart the server.";
    }
}
