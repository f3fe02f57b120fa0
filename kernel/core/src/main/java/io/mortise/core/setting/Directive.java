package io.mortise.core.setting;

import io.mortise.api.host.StartupException;
import java.util.List;

/**
 * One line of a config file, or one option of the command line.
 *
 * @param origin where it stands, for messages
 * @param name the setting's name as it was typed
 * @param words its values
 */
record Directive(String origin, String name, List<String> words) {

    StartupException fault(String reason) {
        return new StartupException(origin + ": " + reason);
    }
}
