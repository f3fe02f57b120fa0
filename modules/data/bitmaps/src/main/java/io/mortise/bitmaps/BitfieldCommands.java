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
import static io.mortise.api.command.KeyFlag.VARIABLE_FLAGS;

import io.mortise.api.command.Arguments;
import io.mortise.api.command.Call;
import io.mortise.api.command.Command;
import io.mortise.api.command.CommandException;
import io.mortise.api.command.KeySpec;
import io.mortise.api.command.Options;
import java.util.List;

/** The commands that treat a string as an array of integers of any width. */
final class BitfieldCommands {
    private static final String GET = "GET encoding offset:integer";

    private BitfieldCommands() {}

    static List<Command> commands() {
        return List.of(BITFIELD, BITFIELD_RO);
    }

    private static final Command BITFIELD = Bitmap.FAMILY
            .command(
                    "BITFIELD",
                    "key [" + GET + " | [OVERFLOW <WRAP | SAT | FAIL>] <SET encoding offset:integer value:integer"
                            + " | INCRBY encoding offset:integer increment:integer>]...")
            .summary("Reads, sets or increments integers of any width at any bit of a string.")
            .arity(-2)
            .flags(WRITE, DENY_OOM, VERBATIM, ONE_CHANGE)
            .keys(KeySpec.at(1, READ_WRITE, ACCESS, UPDATE, VARIABLE_FLAGS))
            .variableFlags(
                    arguments -> onlyReads(arguments) ? List.of(READ, ACCESS) : List.of(READ_WRITE, ACCESS, UPDATE))
            .event("setbit")
            .handler(call -> run(call, BitfieldOperation.parseAll(call)));

    private static final Command BITFIELD_RO = Bitmap.FAMILY
            .command("BITFIELD_RO", "key [" + GET + "]...")
            .summary("Reads integers of any width at any bit of a string.")
            .arity(-2)
            .flags(READ_ONLY, FAST)
            .keys(KeySpec.at(1, READ, ACCESS))
            .handler(BitfieldCommands::read);

    private static void read(Call call) {
        List<BitfieldOperation> steps = BitfieldOperation.parseAll(call);
        if (steps.stream().anyMatch(BitfieldOperation::writes)) {
            throw new CommandException("ERR BITFIELD_RO only supports the GET subcommand");
        }
        run(call, steps);
    }

    /** The string grows to hold every field that is written, even one whose write fails. */
    private static void run(Call call, List<BitfieldOperation> steps) {
        Bitmap bitmap = Bitmap.of(call);
        steps.stream()
                .filter(BitfieldOperation::writes)
                .mapToLong(step -> step.field().offset() + step.field().width())
                .max()
                .ifPresent(bitmap::ensureBits);
        call.reply().array(steps.size());
        steps.forEach(step -> step.run(bitmap, call.reply()));
    }

    private static boolean onlyReads(Arguments arguments) {
        for (Options options = arguments.options(2); options.hasNext(); options.next()) {
            if (options.accept("GET", 2)) {
                options.next();
            } else if (!options.accept("OVERFLOW", 1)) {
                return false;
            }
        }
        return true;
    }
}
