package io.mortise.bitmaps;

import static io.mortise.api.command.Flag.READ_ONLY;
import static io.mortise.api.command.KeyFlag.ACCESS;
import static io.mortise.api.command.KeyFlag.READ;

import io.mortise.api.command.Call;
import io.mortise.api.command.Command;
import io.mortise.api.command.CommandException;
import io.mortise.api.command.KeySpec;
import java.util.List;

/** The commands that count or seek bits in a range. */
final class BitRangeCommands {
    private BitRangeCommands() {}

    static List<Command> commands() {
        return List.of(BITCOUNT, BITPOS);
    }

    private static final Command BITCOUNT = Bitmap.FAMILY
            .command("BITCOUNT", "key [start:integer end:integer [BYTE | BIT]]")
            .summary("Counts the bits that are 1 in a string, or in a range of it.")
            .arity(-2)
            .flags(READ_ONLY)
            .keys(KeySpec.at(1, READ, ACCESS))
            .handler(BitRangeCommands::count);

    private static void count(Call call) {
        if (call.count() == 3 || call.count() > 5) {
            throw CommandException.syntax();
        }
        long start = call.count() > 2 ? call.integer(2) : 0;
        long end = call.count() > 3 ? call.integer(3) : -1;
        int unit = unit(call, 4);
        Bitmap bitmap = Bitmap.of(call);
        BitRange range = BitRange.between(start, end, unit, bitmap.size());
        call.reply().integer(range.isEmpty() || (start < 0 && start > end) ? 0 : bitmap.count(range));
    }

    private static final Command BITPOS = Bitmap.FAMILY
            .command("BITPOS", "key bit:integer [start:integer [end:integer [BYTE | BIT]]]")
            .summary("Returns the offset of the first 0 or 1 in a string, or in a range of it.")
            .arity(-3)
            .flags(READ_ONLY)
            .keys(KeySpec.at(1, READ, ACCESS))
            .handler(BitRangeCommands::position);

    /** Without an end, a search for a 0 goes on into the zeros past the string. */
    private static void position(Call call) {
        long bit = call.integer(2);
        if (bit != 0 && bit != 1) {
            throw new CommandException("ERR The bit argument must be 1 or 0.");
        }
        if (call.count() > 6) {
            throw CommandException.syntax();
        }
        long start = call.count() > 3 ? call.integer(3) : 0;
        int unit = unit(call, 5);
        boolean hasEnd = call.count() > 4;
        long end = hasEnd ? call.integer(4) : -1;
        Bitmap bitmap = Bitmap.of(call);
        BitRange range = BitRange.between(start, end, unit, bitmap.size());
        if (range.isEmpty()) {
            boolean absent = call.keyspace().details(call.key(1)) == null;
            call.reply().integer(absent && bit == 0 ? 0 : -1);
            return;
        }
        long found = bitmap.find(bit == 1, range);
        call.reply().integer(found < 0 && bit == 0 && !hasEnd ? range.to() : found);
    }

    private static int unit(Call call, int position) {
        if (position >= call.count() || call.is(position, "BYTE")) {
            return Byte.SIZE;
        }
        if (call.is(position, "BIT")) {
            return 1;
        }
        throw CommandException.syntax();
    }
}
