package io.mortise.core.setting;

import io.mortise.api.setting.Format;
import io.mortise.api.setting.Setting;
import io.mortise.api.setting.SettingException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** The settings that belong to no bundle. */
public final class KernelSettings {

    /** A string and its framing have to fit a Java array. */
    static final int LONGEST_STRING = Integer.MAX_VALUE - 1024;

    public final Setting<Long> databases = Setting.of("databases", Format.integer(1, 16384), "16")
            .summary("The number of databases.")
            .fixed();

    final Setting<Boolean> clustered = Setting.of("cluster-enabled", Format.yesOrNo(), "no")
            .summary("Whether the server is a cluster node.")
            .fixed();
    final Setting<Path> directory = Setting.of("dir", Format.of(KernelSettings::folder, Path::toString), ".")
            .summary("The folder for the server's files.")
            .protect()
            .fixed();

    final Setting<Long> maxBulkLength = Setting.of(
                    "proto-max-bulk-len", Format.memory(1 << 20, Long.MAX_VALUE), "512mb")
            .summary("The longest string that a client may send or build; above 2 GB it makes no difference.");

    final Setting<CommandAccess> debugAccess = Setting.of(
                    CommandAccess.DEBUG_SETTING, Format.choice(CommandAccess.class), "no")
            .summary("Who may run DEBUG: nobody, everybody, or clients on the loopback interface.")
            .fixed();

    final Setting<CommandAccess> moduleAccess = Setting.of(
                    CommandAccess.MODULE_SETTING, Format.choice(CommandAccess.class), "no")
            .summary("Who may run MODULE LOAD and UNLOAD: nobody, everybody, or clients on the loopback interface.")
            .fixed();

    final Setting<CommandAccess> protectedAccess = Setting.of(
                    "enable-protected-configs", Format.choice(CommandAccess.class), "no")
            .summary("Who may change protected settings: nobody, everybody, or clients on the loopback interface.")
            .fixed();

    final Setting<List<List<String>>> renames = Setting.of("rename-command", Format.repeated(), "")
            .summary("A command, and the only name by which clients can run it; with `\"\"` they cannot.")
            .secret()
            .fixed();

    final Setting<Boolean> hideUserData = Setting.of("hide-user-data-from-log", Format.yesOrNo(), "no")
            .summary("Whether the log leaves out error texts that may quote a key or a value.");

    final ClientSettings clients = new ClientSettings();

    public List<Setting<?>> all() {
        return Stream.of(
                        List.of(
                                databases,
                                clustered,
                                directory,
                                debugAccess,
                                moduleAccess,
                                protectedAccess,
                                renames,
                                hideUserData,
                                maxBulkLength),
                        clients.all())
                .<Setting<?>>flatMap(List::stream)
                .toList();
    }

    private static Path folder(String text) {
        try {
            Path folder = Path.of(text).toAbsolutePath().normalize();
            if (Files.isDirectory(folder)) {
                return folder;
            }
        } catch (InvalidPathException e) {
            throw new SettingException(e.getReason());
        }
        throw new SettingException("no such folder");
    }
}
