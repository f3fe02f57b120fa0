package io.mortise.core;

import io.mortise.api.command.Command;
import io.mortise.api.command.CommandTable;
import io.mortise.api.host.StartupException;
import io.mortise.api.setting.Setting;
import io.mortise.core.setting.SettingRegistry;
import io.mortise.core.table.Rename;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Reads the {@code rename-command} lines. A new name is a secret, so no message repeats one. */
final class Renames {

    private Renames() {}

    /** Those that are well-formed. */
    static List<Rename> in(SettingRegistry settings) {
        return settings.renames().get().stream()
                .filter(Renames::isWellFormed)
                .map(words -> new Rename(words.get(0), words.get(1)))
                .toList();
    }

    /** Refuses a line that would not do what it says to the commands that the server starts with. */
    static void check(SettingRegistry settings, CommandTable declared) throws StartupException {
        Setting<List<List<String>>> lines = settings.renames();
        Set<String> names =
                new HashSet<>(declared.all().stream().map(Command::name).toList());
        for (int index = 0; index < lines.get().size(); index++) {
            String origin = settings.originOf(lines, index) + ": ";
            List<String> words = lines.get().get(index);
            if (!isWellFormed(words)) {
                throw new StartupException(
                        origin + "'rename-command' needs a command, and its new name in visible ASCII or \"\"");
            }
            Rename rename = new Rename(words.get(0), words.get(1));
            if (!names.remove(rename.from())) {
                throw new StartupException(origin + "No such command in rename-command: '" + words.get(0) + "'");
            }
            if (!rename.to().isEmpty() && !names.add(rename.to())) {
                throw new StartupException(origin + "Target command name already exists");
            }
        }
    }

    private static boolean isWellFormed(List<String> words) {
        return words.size() == 2 && words.get(1).matches("[!-~]*");
    }
}
