package io.mortise.scripting;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.command.Arguments;
import io.mortise.api.command.Command;
import io.mortise.api.command.Flag;
import io.mortise.api.command.KeySpec;
import io.mortise.api.command.Scope;
import io.mortise.spi.command.CommandTable;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * One {@code redis.call} in a script's source, with what is known of its arguments before the script runs.
 *
 * @param arguments the command's name comes first
 * @param rest stands for any number of further arguments, as from {@code unpack}, or is null
 */
record CommandUse(List<Argument> arguments, @Nullable Argument rest) {
    /** More arguments never take keys away from a range. So it is enough to look at a request with many more. */
    private static final int LONG_REST = 256;

    /** Whether the command locks only its keys, and each of those is certain to come from {@code KEYS}. */
    boolean staysWithinKeys(CommandTable commands) {
        List<Argument> all = new ArrayList<>(arguments);
        if (rest != null) {
            all.addAll(Collections.nCopies(LONG_REST, rest));
        }
        Arguments request = Arguments.of(all.stream()
                .map(argument -> Objects.requireNonNullElse(argument.constant, Bytes.EMPTY))
                .toList());
        Command command = all.isEmpty() ? null : commands.resolve(request);
        if (command == null
                || !command.hasFixedScope(Scope.KEYS)
                || command.has(Flag.PUBSUB) // As in a transaction: no key's lock would keep the messages in order.
                || command.has(Flag.LONG_RUNNING)
                || !command.keySpecs().stream().allMatch(this::hasKnownPositions)) {
            return false;
        }
        IntStream.Builder positions = IntStream.builder();
        command.keySpecs().forEach(spec -> spec.find(request, positions));
        return positions.build().allMatch(position -> all.get(position).isKey);
    }

    private boolean hasKnownPositions(KeySpec spec) {
        return spec.isFixed()
                || (spec.find() instanceof KeySpec.Counted
                        && spec.begin() instanceof KeySpec.Index count
                        && rest == null
                        && count.position() < arguments.size()
                        && arguments.get(count.position()).constant != null);
    }

    /**
     * @param constant its bytes, if the source has them
     * @param isKey whether it is always an element of {@code KEYS}, or nil
     */
    record Argument(@Nullable Bytes constant, boolean isKey) {}
}
