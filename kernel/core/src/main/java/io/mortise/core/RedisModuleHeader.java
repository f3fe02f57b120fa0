package io.mortise.core;

import io.mortise.api.command.Command;
import io.mortise.api.host.StartupException;
import io.mortise.spi.RedisModule;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The manifest header by which a bundle declares itself a {@link RedisModule}. */
record RedisModuleHeader(String name, int version) {

    static final String NAME = "Redis-Module";

    private static final Pattern SYNTAX = Pattern.compile("\\s*([\\w.-]+)\\s*;\\s*version=(\\d{1,9})\\s*");

    /** Returns null for a bundle without the header. */
    static @Nullable RedisModuleHeader parse(@Nullable String header) throws StartupException {
        if (header == null) {
            return null;
        }
        Matcher parts = SYNTAX.matcher(header);
        if (!parts.matches()) {
            throw new StartupException(
                    "Its " + NAME + " header must have the form 'name;version=80800', but is '" + header + "'");
        }
        return new RedisModuleHeader(parts.group(1), Integer.parseInt(parts.group(2)));
    }

    /** Returns one module for each bundle with the header. During an upgrade, the newer bundle's header counts. */
    static List<RedisModule> modulesOf(List<InstalledExtension> oldestFirst) {
        Map<String, RedisModule> byBundle = new LinkedHashMap<>();
        for (InstalledExtension installed : oldestFirst) {
            RedisModuleHeader header = installed.moduleHeader();
            if (header != null) {
                RedisModule earlier = byBundle.get(installed.bundleName());
                Set<String> commands = new HashSet<>(earlier == null ? Set.of() : earlier.commands());
                installed.commands().stream().map(Command::name).forEach(commands::add);
                byBundle.put(
                        installed.bundleName(),
                        new RedisModule(header.name, header.version, installed.bundleName(), Set.copyOf(commands)));
            }
        }
        return List.copyOf(byBundle.values());
    }
}
