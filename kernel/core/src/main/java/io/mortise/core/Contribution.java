package io.mortise.core;

import io.mortise.api.Extension;
import io.mortise.api.command.Command;
import io.mortise.api.host.StartupException;
import io.mortise.api.setting.Setting;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * An extension with what it declares.
 *
 * @param bundleName the symbolic name of its bundle, which an upgrade keeps
 * @param bundleId its bundle's number, which an upgrade raises
 */
record Contribution(
        Extension extension, String bundleName, long bundleId, List<Command> commands, List<Setting<?>> settings) {

    static Contribution of(Extension extension, String bundleName, long bundleId) {
        return new Contribution(
                extension, bundleName, bundleId, List.copyOf(extension.commands()), List.copyOf(extension.settings()));
    }

    /** Refuses names that the other has, unless this is a newer version of it. */
    void checkAgainst(Contribution other) throws StartupException {
        if (bundleName.equals(other.bundleName) && bundleId != other.bundleId) {
            return;
        }
        Set<String> taken = other.names().collect(Collectors.toSet());
        Optional<String> clash = names().filter(taken::contains).findFirst();
        if (clash.isPresent()) {
            throw new StartupException(
                    "Bundle " + bundleName + " declares " + clash.get() + ", which " + other.bundleName + " has taken");
        }
    }

    private Stream<String> names() {
        return Stream.concat(
                commands.stream().map(command -> "command '" + command.name() + "'"),
                settings.stream().map(setting -> "setting '" + setting.name() + "'"));
    }
}
