package io.mortise.api.command;

import java.util.List;
import java.util.function.IntConsumer;

/** Finds the keys in a request. */
@FunctionalInterface
public interface KeyFinder {

    /**
     * Passes each key's position to the consumer. It must not throw for a malformed request; the handler reports that.
     */
    void find(Arguments arguments, IntConsumer positions);

    /** Returns a finder that finds the keys of each specification in turn. */
    static KeyFinder of(List<KeySpec> specs) {
        if (specs.size() == 1) {
            return specs.get(0);
        }
        return (arguments, positions) -> specs.forEach(spec -> spec.find(arguments, positions));
    }
}
