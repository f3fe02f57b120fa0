package io.mortise.api.command;

import java.util.List;
import java.util.function.IntConsumer;

/** Finds the keys in a request. */
@FunctionalInterface
public interface KeyFinder {

    /** Gives each key's position. It must not throw for a bad request: the handler reports that. */
    void find(Arguments arguments, IntConsumer positions);

    /** Finds the keys of each spec in turn. */
    static KeyFinder of(List<KeySpec> specs) {
        if (specs.size() == 1) {
            return specs.get(0);
        }
        return (arguments, positions) -> specs.forEach(spec -> spec.find(arguments, positions));
    }
}
