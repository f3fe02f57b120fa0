package io.mortise.core;

import io.mortise.api.Extension;
import io.mortise.api.command.Command;
import io.mortise.api.host.StartupException;
import io.mortise.api.keyspace.DataType;
import io.mortise.api.setting.Setting;
import io.mortise.core.setting.KernelSettings;
import io.mortise.spi.SystemExtension;
import io.mortise.spi.access.AccessProvider;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * An extension with what it declares.
 *
 * @param bundleName the symbolic name of its bundle, which an upgrade keeps
 * @param bundleId its bundle's number, which an upgrade raises
 * @param names the names that it claims, each with its kind, such as {@code command 'get'}
 * @param moduleHeader the Redis module that its bundle stands in for, or null
 * @param refused hears why a plug-in is left out of the server's start; null for a shipped bundle
 */
record InstalledExtension(
        Extension extension,
        String bundleName,
        long bundleId,
        List<Command> commands,
        List<Setting<?>> settings,
        Set<String> names,
        @Nullable RedisModuleHeader moduleHeader,
        @Nullable Consumer<StartupException> refused) {

    private static final InstalledExtension KERNEL =
            new InstalledExtension(new Extension() {}, "the kernel", 0, List.of(), new KernelSettings().all());

    /** An extension that the server cannot start without. */
    InstalledExtension(
            Extension extension, String bundleName, long bundleId, List<Command> commands, List<Setting<?>> settings) {
        this(extension, bundleName, bundleId, commands, settings, namesOf(extension, commands, settings), null, null);
    }

    static InstalledExtension of(Extension extension, String bundleName, long bundleId) {
        return new InstalledExtension(
                extension, bundleName, bundleId, List.copyOf(extension.commands()), List.copyOf(extension.settings()));
    }

    List<DataType> dataTypes() {
        return extension.dataTypes();
    }

    /** The same, as one that the server can start without. */
    InstalledExtension optional(Consumer<StartupException> listener) {
        return new InstalledExtension(
                extension, bundleName, bundleId, commands, settings, names, moduleHeader, listener);
    }

    InstalledExtension withModuleHeader(@Nullable RedisModuleHeader header) {
        return new InstalledExtension(extension, bundleName, bundleId, commands, settings, names, header, refused);
    }

    /** Whether it is a plug-in that the server can start without, which access control and persistence never are. */
    boolean isDispensable() {
        return refused != null
                && !(extension instanceof AccessProvider)
                && !(extension instanceof SystemExtension system && system.isEssential());
    }

    /** Passes on why this could not start with the server, which that ends unless this is dispensable. */
    void leaveOut(StartupException cause) throws StartupException {
        if (refused == null || !isDispensable()) {
            throw cause;
        }
        refused.accept(cause);
    }

    /** Refuses names that the kernel or one of the others has. */
    void checkAgainst(List<InstalledExtension> others) throws StartupException {
        checkAgainst(KERNEL);
        for (InstalledExtension other : others) {
            checkAgainst(other);
        }
        if (refused != null) {
            checkSubcommands(others.stream()
                    .filter(other -> !other.bundleName.equals(bundleName))
                    .toList());
        }
    }

    /** Refuses a subcommand such as {@code GET X}, after which {@code GET}'s key would be read as a subcommand's name. */
    private void checkSubcommands(List<InstalledExtension> others) throws StartupException {
        Set<String> plain = others.stream()
                .flatMap(other -> other.commands.stream())
                .map(Command::name)
                .collect(Collectors.toCollection(HashSet::new));
        List.copyOf(plain).forEach(name -> plain.remove(containerOf(name)));
        for (Command command : commands) {
            if (plain.contains(containerOf(command.name()))) {
                throw new StartupException("Bundle " + bundleName + " declares command '" + command.name() + "', but '"
                        + containerOf(command.name()) + "' takes no subcommands");
            }
        }
    }

    /** The first word of a subcommand's name; empty for any other command. */
    private static String containerOf(String name) {
        return name.substring(0, Math.max(0, name.indexOf('|')));
    }

    /** Refuses names that the other has, unless this is a newer version of it. */
    private void checkAgainst(InstalledExtension other) throws StartupException {
        if (bundleName.equals(other.bundleName) && bundleId != other.bundleId) {
            return;
        }
        for (String name : names) {
            if (other.names.contains(name)) {
                throw new StartupException(
                        "Bundle " + bundleName + " declares " + name + ", which " + other.bundleName + " has taken");
            }
        }
    }

    private static Set<String> namesOf(Extension extension, List<Command> commands, List<Setting<?>> settings) {
        return Stream.of(
                        commands.stream().map(command -> "command '" + command.name() + "'"),
                        extension.dataTypes().stream().map(type -> "data type '" + type.name() + "'"),
                        settings.stream()
                                .flatMap(
                                        setting -> Stream.concat(Stream.of(setting.name()), setting.aliases().stream()))
                                .map(name -> "setting '" + name.toLowerCase(Locale.ROOT) + "'"))
                .flatMap(names -> names)
                .collect(Collectors.toCollection(LinkedHashSet::new));
    }
}
