package io.mortise.storage;

import io.mortise.api.engine.StorageEngine;
import io.mortise.api.setting.Format;
import io.mortise.api.setting.Setting;
import io.mortise.api.setting.SettingException;
import io.mortise.api.setting.Settings;
import io.mortise.spi.SystemServer;
import io.mortise.spi.storage.Storage;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** The settings that assign an engine to each database. */
final class EngineSettings {

    static final String HEAP = "heap";

    final Setting<String> defaultEngine = Setting.of(
                    "storage-engine", Format.of(EngineSettings::lowerCase, name -> name), HEAP)
            .summary("The engine that stores the data.");

    final Setting<Map<Integer, String>> overrides = Setting.of(
                    "storage-engine-db",
                    new Format<>(EngineSettings::parse, EngineSettings::print, Format.Shape.LINES),
                    "")
            .summary("Pairs of a database's number and the engine that stores it, in place of storage-engine.");

    List<Setting<?>> settings() {
        return List.of(defaultEngine, overrides);
    }

    /** The engine that should hold the database. It throws {@link SettingException} if that is not installed. */
    StorageEngine engine(Storage storage, int database) {
        return find(storage, overrides.get().getOrDefault(database, defaultEngine.get()));
    }

    /** The engines that one of the two settings names. It throws {@link SettingException} if its value cannot work. */
    List<StorageEngine> check(Setting<?> setting, SystemServer server) {
        if (setting.equals(defaultEngine)) {
            return List.of(find(server.storage(), defaultEngine.get()));
        }
        for (int database : overrides.get().keySet()) {
            if (database >= server.databaseCount()) {
                throw new SettingException("there is no database " + database);
            }
        }
        return overrides.get().values().stream()
                .map(name -> find(server.storage(), name))
                .toList();
    }

    /** The current values of the settings. */
    Assignment assignment() {
        return new Assignment(defaultEngine.get(), overrides.get());
    }

    /** The argument of {@link Settings#change} that sets these values. */
    Map<Setting<?>, String> values(Assignment assignment) {
        return Map.of(defaultEngine, assignment.defaultEngine(), overrides, print(assignment.overrides()));
    }

    static StorageEngine find(Storage storage, String name) {
        List<StorageEngine> engines = storage.engines();
        return engines.stream()
                .filter(engine -> nameOf(engine).equals(name))
                .findFirst()
                .orElseThrow(() -> new SettingException("unknown storage engine '" + name + "'; installed are "
                        + engines.stream().map(EngineSettings::nameOf).sorted().toList()));
    }

    static String nameOf(StorageEngine engine) {
        return lowerCase(engine.name());
    }

    private static String lowerCase(String name) {
        return name.toLowerCase(Locale.ROOT);
    }

    private static Map<Integer, String> parse(String text) {
        List<String> words = Format.words().parse(text);
        if (words.size() % 2 != 0) {
            throw new SettingException("argument must be pairs of a database's number and an engine's name");
        }
        Map<Integer, String> engines = new TreeMap<>();
        for (int index = 0; index < words.size(); index += 2) {
            long database = Format.integer(0, Integer.MAX_VALUE).parse(words.get(index));
            engines.put((int) database, lowerCase(words.get(index + 1)));
        }
        return engines;
    }

    private static String print(Map<Integer, String> engines) {
        return engines.entrySet().stream()
                .map(pair -> pair.getKey() + " " + pair.getValue())
                .collect(Collectors.joining(" "));
    }

    /** A value for each of the two settings. */
    record Assignment(String defaultEngine, Map<Integer, String> overrides) {

        /** These values, with overrides added so that they describe the engines actually in use. Needs the gate. */
        Assignment adjustedTo(SystemServer server) {
            List<String> actual = IntStream.range(0, server.databaseCount())
                    .mapToObj(database -> nameOf(server.storage().engine(database)))
                    .toList();
            Map<Integer, String> fitted = new TreeMap<>();
            for (int database = 0; database < actual.size(); database++) {
                if (overrides.containsKey(database) || !actual.get(database).equals(defaultEngine)) {
                    fitted.put(database, actual.get(database));
                }
            }
            return new Assignment(defaultEngine, fitted);
        }
    }
}
