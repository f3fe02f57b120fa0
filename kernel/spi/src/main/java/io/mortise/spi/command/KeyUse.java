package io.mortise.spi.command;

import io.mortise.api.command.Arguments;
import io.mortise.api.command.Command;
import io.mortise.api.command.KeyFlag;
import io.mortise.api.command.KeySpec;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The position of one key in a request, and what the request does to that key. */
public record KeyUse(int position, List<KeyFlag> flags) {

    /**
     * Returns the keys of a request, which must fit the command's arity. A key that no key specification finds, such as
     * a {@code STORE} target, gets the flags of the last specification.
     */
    public static List<KeyUse> in(Command command, Arguments request) {
        List<KeySpec> specs = command.keySpecs();
        if (specs.isEmpty()) {
            return List.of();
        }
        Map<Integer, List<KeyFlag>> earlier = specs.size() == 1 ? Map.of() : new HashMap<>();
        for (int index = 0; index < specs.size() - 1; index++) {
            List<KeyFlag> flags = command.keyFlags(specs.get(index), request);
            specs.get(index).find(request, position -> earlier.putIfAbsent(position, flags));
        }
        List<KeyFlag> last = command.keyFlags(specs.get(specs.size() - 1), request);
        List<KeyUse> uses = new ArrayList<>(1);
        command.keyFinder()
                .find(request, position -> uses.add(new KeyUse(position, earlier.getOrDefault(position, last))));
        return uses;
    }
}
