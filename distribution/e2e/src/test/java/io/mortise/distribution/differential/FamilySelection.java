package io.mortise.distribution.differential;

import io.mortise.testkit.Peer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.platform.commons.support.ReflectionSupport;

/** The families whose commands are sent in one run. */
record FamilySelection(String name, Peer reference, List<CommandFamily> families) {
    private static final Map<String, Integer> CORE_THRESHOLDS = Map.of(
            "hash-max-listpack-entries", 4,
            "hash-max-listpack-value", 16,
            "list-max-listpack-size", 3,
            "set-max-intset-entries", 4,
            "set-max-listpack-entries", 4,
            "set-max-listpack-value", 16,
            "zset-max-listpack-entries", 4,
            "zset-max-listpack-value", 16);

    /** Returns a mix for each family, and one named {@code mixed} of all that are compared with Redis 7.4. */
    static List<FamilySelection> all() {
        List<CommandFamily> families = discover();
        List<FamilySelection> mixes = new ArrayList<>();
        for (CommandFamily family : families) {
            Stream<CommandFamily> included = family.included().stream().map(name -> named(name, families));
            mixes.add(new FamilySelection(
                    family.name(),
                    family.reference(),
                    Stream.concat(Stream.of(family), included).toList()));
        }
        mixes.add(new FamilySelection(
                "mixed",
                Peer.REDIS_7_4,
                families.stream()
                        .filter(family -> family.reference() == Peer.REDIS_7_4)
                        .toList()));
        return mixes;
    }

    private static List<CommandFamily> discover() {
        return ReflectionSupport.streamAllClassesInPackage(
                        CommandFamily.class.getPackageName() + ".families",
                        CommandFamily.class::isAssignableFrom,
                        name -> true)
                .map(type -> (CommandFamily) ReflectionSupport.newInstance(type))
                .sorted(Comparator.comparing(CommandFamily::name))
                .toList();
    }

    private static CommandFamily named(String name, List<CommandFamily> families) {
        return families.stream()
                .filter(family -> family.name().equals(name))
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException("No family is named " + name));
    }

    /** Returns the commands to draw from, each as often as its weight. A family that includes others gets half. */
    List<CommandTemplate> commands() {
        List<CommandTemplate> commands = new ArrayList<>();
        families.forEach(family -> commands.addAll(weighted(family)));
        if (families.get(0).name().equals(name)) {
            List<CommandTemplate> own = weighted(families.get(0));
            Collections.nCopies(Math.max(0, commands.size() / own.size() - 2), own)
                    .forEach(commands::addAll);
        }
        return commands;
    }

    private static List<CommandTemplate> weighted(CommandFamily family) {
        return family.commands().stream()
                .flatMap(command -> Collections.nCopies(command.weight(), command).stream())
                .toList();
    }

    /** Whether Redis 7.4 can load what the commands store. */
    boolean suitsRedis7() {
        return families.stream().noneMatch(CommandFamily::storesNewerData);
    }

    /** Returns settings under which a few elements already take a value out of its compact form. */
    Map<String, Integer> smallThresholds() {
        Map<String, Integer> thresholds = new TreeMap<>(CORE_THRESHOLDS);
        families.forEach(family -> thresholds.putAll(family.thresholds()));
        return thresholds;
    }
}
