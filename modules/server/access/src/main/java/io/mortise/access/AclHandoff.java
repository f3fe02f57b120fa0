package io.mortise.access;

import io.mortise.api.host.StartupException;
import io.mortise.api.setting.Setting;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** The users and settings that this bundle passes to its next version during an upgrade. */
final class AclHandoff {

    private static final String VERSION = "version";
    private static final String THIS_VERSION = "1";
    private static final String USERS = "users";

    private AclHandoff() {}

    static Map<String, String> write(List<User> users, AccessSettings settings) {
        Map<String, String> state = new HashMap<>();
        settings.changeable().forEach(setting -> state.put(setting.name(), setting.text()));
        state.put(VERSION, THIS_VERSION);
        state.put(USERS, users.stream().map(User::describe).collect(Collectors.joining("\n")));
        return Map.copyOf(state);
    }

    /**
     * Applies the settings, and returns the users. Their rules may name commands that are not installed at the moment.
     */
    static Collection<User> read(Map<String, String> state, AccessSettings settings) throws StartupException {
        String users = state.get(USERS);
        if (users == null || !THIS_VERSION.equals(state.get(VERSION))) {
            throw new StartupException("The users are in format " + state.get(VERSION) + ", which is unknown here");
        }
        UserDeclarations declarations = new UserDeclarations(new RuleParser(rule -> {}, false));
        for (String line : users.split("\n", -1)) {
            String fault = declarations.add(List.of(line.split(" ")));
            if (fault != null) {
                throw new StartupException("A user cannot be taken over: " + Latin1.toText(fault));
            }
        }
        for (Setting<?> setting : settings.changeable()) {
            setting.assign(state.getOrDefault(setting.name(), setting.text()));
        }
        return declarations.users();
    }
}
