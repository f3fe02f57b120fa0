package io.mortise.bitmaps;

import static io.mortise.api.command.Flag.DENY_OOM;
import static io.mortise.api.command.Flag.FAST;
import static io.mortise.api.command.Flag.ONE_CHANGE;
import static io.mortise.api.command.Flag.READ_ONLY;
import static io.mortise.api.command.Flag.VERBATIM;
import static io.mortise.api.command.Flag.WRITE;
import static io.mortise.api.command.KeyFlag.ACCESS;
import static io.mortise.api.command.KeyFlag.READ;
import static io.mortise.api.command.KeyFlag.READ_WRITE;
import static io.mortise.api.command.KeyFlag.UPDATE;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.bytes.Numbers;
import io.mortise.api.command.Call;
import io.mortise.api.command.Command;
import io.mortise.api.command.CommandException;
import io.mortise.api.command.KeySpec;
import java.util.List;

/** The commands that read or write one bit. */
final class SingleBitCommands {
    private SingleBitCommands() {}

    static List<Command> commands() {
        return List.of(GETBIT, SETBIT);
    }

    private static final Command GETBIT = Bitmap.FAMILY
            .command("GETBIT", "key offset:integer")
            .summary("Returns one bit of a string.")
            .arity(3)
            .flags(READ_ONLY, FAST)
            .keys(KeySpec.at(1, READ, ACCESS))
            .handler(SingleBitCommands::get);

    private static void get(Call call) {
        long offset = offset(call, call.bytes(2), 1);
        call.reply().integer(Bitmap.of(call).get(offset, 1));
    }

    private static final Command SETBIT = Bitmap.FAMILY
            .command("SETBIT", "key offset:integer value:integer")
            .summary("Sets one bit of a string, padding it with zeros, and returns what the bit was.")
            .arity(4)
            .flags(WRITE, DENY_OOM, VERBATIM, ONE_CHANGE)
            .keys(KeySpec.at(1, READ_WRITE, ACCESS, UPDATE))
            .handler(SingleBitCommands::set);

    private static void set(Call call) {
        long offset = offset(call, call.bytes(2), 1);
        long bit = call.integerIn(3, 0, 1, "ERR bit is not an integer or out of range");
        Bitmap bitmap = Bitmap.of(call);
        long before = bitmap.get(offset, 1);
        bitmap.ensureBits(offset + 1);
        bitmap.set(offset, 1, bit);
        call.reply().integer(before);
    }

    /** Parses an offset in units of {@code step} bits. It must lie within the longest string that is allowed. */
    static long offset(Call call, Bytes argument, int step) {
        long steps = Numbers.parseOr(argument, -1);
        long lastBit = (long) call.maxStringLength() * Byte.SIZE - 1;
        if (steps < 0 || steps > lastBit / step) {
            throw new CommandException("ERR bit offset is not an integer or out of range");
        }
        return steps * step;
    }
}
