package io.mortise.admin;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.command.Arguments;
import io.mortise.api.command.Command;
import io.mortise.api.command.CommandException;
import io.mortise.api.command.Flag;
import io.mortise.api.command.KeyFinder;
import io.mortise.api.command.KeyFlag;
import io.mortise.api.command.KeySpec;
import io.mortise.spi.command.CommandTable;
import io.mortise.spi.command.KeyUse;
import java.util.ArrayList;
import java.util.List;

/** A key in a request, and what the request does to it. */
record RequestKey(Bytes name, List<KeyFlag> flags) {

    /** The keys that the kernel would lock for the request, or the errors of {@code COMMAND GETKEYS}. */
    static List<RequestKey> in(List<Bytes> words, CommandTable table) {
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
        return KeyUse.in(command, request).stream().map(use -> of(use, request)).toList();
    }

    /** As in Redis, keys at a fixed position are never optional here, even the sources of {@code PFMERGE}. */
    private static boolean lacksKeys(Command command, Arguments request) {
        return command.keySpecs().stream()
                .filter(spec -> spec.begin() instanceof KeySpec.Index)
                .anyMatch(spec -> positions(spec, request).isEmpty());
    }

    private static RequestKey of(KeyUse use, Arguments request) {
        return new RequestKey(
                request.bytes(use.position()),
                use.flags().stream()
                        .filter(flag -> flag != KeyFlag.INCOMPLETE && flag != KeyFlag.VARIABLE_FLAGS)
                        .toList());
    }

    private static List<Integer> positions(KeyFinder finder, Arguments request) {
        List<Integer> positions = new ArrayList<>();
        finder.find(request, positions::add);
        return positions;
    }
}
