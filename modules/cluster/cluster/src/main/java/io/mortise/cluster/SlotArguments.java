package io.mortise.cluster;

import io.mortise.api.command.Arguments;
import io.mortise.api.command.CommandException;
import io.mortise.api.keyspace.Key;
import io.mortise.cluster.topology.SlotSet;
import java.util.BitSet;

/** Parses the slots that a request names. */
final class SlotArguments {

    private SlotArguments() {}

    static int slot(Arguments request, int position) {
        return (int) request.integerIn(position, 0, Key.SLOTS - 1, "ERR Invalid or out of range slot");
    }

    /**
     * Parses the arguments from position {@code from} up to, but without, position {@code to}.
     *
     * @param argumentsPerRange 1 for single slots, or 2 for pairs of a first and a last slot
     */
    static SlotSet ranges(Arguments request, int from, int to, int argumentsPerRange) {
        BitSet slots = new BitSet();
        for (int position = from; position < to; position += argumentsPerRange) {
            int first = slot(request, position);
            int last = slot(request, position + argumentsPerRange - 1);
            if (first > last) {
                throw new CommandException(
                        "ERR start slot number " + first + " is greater than end slot number " + last);
            }
            int repeated = slots.nextSetBit(first);
            if (repeated >= 0 && repeated <= last) {
                throw new CommandException("ERR Slot " + repeated + " specified multiple times");
            }
            slots.set(first, last + 1);
        }
        return SlotSet.copyOf(slots);
    }
}
