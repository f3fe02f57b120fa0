package io.mortise.hashes;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.command.Call;
import io.mortise.api.command.CommandException;
import java.util.List;
import java.util.stream.IntStream;

/** The {@code FIELDS numfields field...} clause of a request. */
final class FieldList {
    static final String SYNTAX = "<FIELDS numfields:integer field...>";

    private FieldList() {}

    /** Checks the clause that follows the key, and returns its fields. */
    static List<Bytes> afterKey(Call call) {
        return parse(
                call,
                2,
                call.count(),
                "ERR Number of fields must be a positive integer",
                "ERR The `numfields` parameter must match the number of arguments");
    }

    /** Validates the clause from the position up to the end, and returns its fields. The error texts differ between commands. */
    static List<Bytes> parse(Call call, int position, int end, String badCount, String wrongCount) {
        if (!call.is(position, "FIELDS")) {
            throw new CommandException("ERR Mandatory argument FIELDS is missing or not at the right position");
        }
        int first = position + 2;
        if (call.integerIn(position + 1, 1, Long.MAX_VALUE, badCount) != end - first) {
            throw new CommandException(wrongCount);
        }
        return IntStream.range(first, end).mapToObj(call::bytes).toList();
    }
}
