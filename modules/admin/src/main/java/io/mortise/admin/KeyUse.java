package io.mortise.admin;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.command.Arguments;
import io.mortise.api.command.Command;
import io.mortise.api.command.CommandException;
import io.mortise.api.command.CommandTable;
import io.mortise.api.command.Flag;
import io.mortise.api.command.KeyFinder;
import io.mortise.api.command.KeyFlag;
import io.mortise.api.command.KeySpec;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** A key in a request, and what the request does to it. */
record KeyUse(Bytes name, List<KeyFlag> flags) {

    /** The keys that the kernel would lock for the request, or the errors of {@code COMMAND GETKEYS}. */
    static List<KeyUse> in(List<Bytes> words, CommandTable table) {
        Arguments request = Arguments.of(words);
        Command command = table.resolve(request);
        if (command == null) {
            throw new CommandException("ERR Invalid command specified");
        }
        if (command.keySpecs().stream().allMatch(spec -> spec.flags().contains(KeyFlag.NOT_KEY))) {
            throw new CommandException("ERR The command has no key arguments");
        }
        if (!command.accepts(request.count())) {
            throw new CommandException("ERR Invalid number of arguments specified for command");
        }
        List<Integer> positions = positions(command.keyFinder(), request);
        if ((positions.isEmpty() || lacksKeys(command, request)) && !command.has(Flag.NO_MANDATORY_KEYS)) {
            throw new CommandException("ERR Invalid arguments specified for command");
        }
        return withFlags(command, request, positions);
    }

    /** As in Redis, keys at a fixed position are never optional here, even the sources of {@code PFMERGE}. */
    private static boolean lacksKeys(Command command, Arguments request) {
        return command.keySpecs().stream()
                .filter(spec -> spec.begin() instanceof KeySpec.Index)
                .anyMatch(spec -> positions(spec, request).isEmpty());
    }

    /** A key that only the command's own finder sees, such as a {@code STORE} target, belongs to the last spec. */
    private static List<KeyUse> withFlags(Command command, Arguments request, List<Integer> positions) {
        Map<Integer, List<KeyFlag>> byPosition = new HashMap<>();
        List<KeyFlag> latest = List.of();
        for (KeySpec spec : command.keySpecs()) {
            latest = command.keyFlags(spec, request).stream()
                    .filter(flag -> flag != KeyFlag.INCOMPLETE && flag != KeyFlag.VARIABLE_FLAGS)
                    .toList();
            for (int position : positions(spec, request)) {
                byPosition.putIfAbsent(position, latest);
            }
        }
        List<KeyUse> uses = new ArrayList<>();
        for (int position : positions) {
            uses.add(new KeyUse(request.bytes(position), byPosition.getOrDefault(position, latest)));
        }
        return uses;
    }

    private static List<Integer> positions(KeyFinder finder, Arguments request) {
        List<Integer> positions = new ArrayList<>();
        finder.find(request, positions::add);
        return positions;
    }
}
