package io.mortise.core;

import io.mortise.api.command.Command;
import io.mortise.api.host.StartupException;
import io.mortise.api.setting.Setting;
import io.mortise.core.command.Rename;
import io.mortise.core.setting.SettingRegistry;
import io.mortise.spi.command.CommandTable;
import io.mortise.spi.command.UnsupportedCommands;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Reads the {@code rename-command} lines. A new name is a secret, so no message repeats one. */
final class CommandRenames {

    private CommandRenames() {}

    /** Those that are well-formed. */
    static List<Rename> in(SettingRegistry settings) {
        return settings.renames().get().stream()
                .filter(CommandRenames::isWellFormed)
                .map(words -> new Rename(words.get(0), words.get(1)))
                .toList();
    }

    /** Refuses the lines that would not do what they say. One that names a command which only Redis has is kept. */
    static void check(SettingRegistry settings, CommandTable declared) throws StartupException {
        Setting<List<List<String>>> lines = settings.renames();
        Set<String> names =
                new HashSet<>(declared.all().stream().map(Command::name).toList());
        List<String> faults = new ArrayList<>();
        for (int index = 0; index < lines.get().size(); index++) {
            String fault = apply(lines.get().get(index), names);
            if (fault != null) {
                faults.add(settings.originOf(lines, index) + ": " + fault);
            }
        }
        StartupException.throwIfAny(faults);
    }

    /** Changes the names as the line says, and returns its fault or null. */
    private static @Nullable String apply(List<String> words, Set<String> names) {
        if (!isWellFormed(words)) {
            return "'rename-command' needs a command, and its new name in visible ASCII or \"\"";
        }
        Rename rename = new Rename(words.get(0), words.get(1));
        boolean unsupported = UnsupportedCommands.NAMES.contains(rename.from())
                && !rename.from().contains("|");
        if (!names.remove(rename.from()) && !unsupported) {
            return "No such command in rename-command: '" + words.get(0) + "'";
        }
        return rename.to().isEmpty() || names.add(rename.to()) ? null : "Target command name already exists";
    }

    private static boolean isWellFormed(List<String> words) {
        return words.size() == 2 && words.get(1).matches("[!-~]*");
    }
}
