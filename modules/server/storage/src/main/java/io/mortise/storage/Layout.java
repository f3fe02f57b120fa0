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

/** The settings that say which engine is to hold which database. */
final class Layout {

    static final String HEAP = "heap";

    final Setting<String> standard = Setting.of("storage-engine", Format.of(Layout::lowerCase, name -> name), HEAP)
            .summary("The engine that stores the data.");

    final Setting<Map<Integer, String>> exceptions = Setting.of(
                    "storage-engine-db", new Format<>(Layout::parse, Layout::print, Format.Shape.LINES), "")
            .summary("Pairs of a database's number and the engine that stores it, in place of storage-engine.");

    List<Setting<?>> settings() {
        return List.of(standard, exceptions);
    }

    /** The engine that is to hold the database. It throws {@link SettingException} if that is not installed. */
    StorageEngine engine(Storage storage, int database) {
        return find(storage, exceptions.get().getOrDefault(database, standard.get()));
    }

    /** The engines that one of the two settings names. It throws {@link SettingException} if its value cannot work. */
    List<StorageEngine> check(Setting<?> setting, SystemServer server) {
        if (setting.equals(standard)) {
            return List.of(find(server.storage(), standard.get()));
        }
        for (int database : exceptions.get().keySet()) {
            if (database >= server.databaseCount()) {
                throw new SettingException("there is no database " + database);
            }
        }
        return exceptions.get().values().stream()
                .map(name -> find(server.storage(), name))
                .toList();
    }

    /** The settings' values as they are. */
    Choice choice() {
        return new Choice(standard.get(), exceptions.get());
    }

    /** What to give {@link Settings#change} for the choice. */
    Map<Setting<?>, String> values(Choice choice) {
        return Map.of(standard, choice.standard(), exceptions, print(choice.exceptions()));
    }

    static StorageEngine find(Storage storage, String name) {
        List<StorageEngine> engines = storage.engines();
        return engines.stream()
                .filter(engine -> nameOf(engine).equals(name))
                .findFirst()
                .orElseThrow(() -> new SettingException("unknown storage engine '" + name + "'; installed are "
                        + engines.stream().map(Layout::nameOf).sorted().toList()));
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
    record Choice(String standard, Map<Integer, String> exceptions) {

        /** The choice nearest to this one that describes where the databases are. Needs the gate. */
        Choice fittedTo(SystemServer server) {
            List<String> actual = IntStream.range(0, server.databaseCount())
                    .mapToObj(database -> nameOf(server.storage().engine(database)))
                    .toList();
            Map<Integer, String> fitted = new TreeMap<>();
            for (int database = 0; database < actual.size(); database++) {
                if (exceptions.containsKey(database) || !actual.get(database).equals(standard)) {
                    fitted.put(database, actual.get(database));
                }
            }
            return new Choice(standard, fitted);
        }
    }
}
