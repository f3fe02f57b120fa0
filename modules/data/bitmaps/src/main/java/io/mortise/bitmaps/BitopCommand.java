package io.mortise.bitmaps;

import static io.mortise.api.command.Flag.DENY_OOM;
import static io.mortise.api.command.Flag.VERBATIM;
import static io.mortise.api.command.Flag.WRITE;
import static io.mortise.api.command.KeyFlag.ACCESS;
import static io.mortise.api.command.KeyFlag.OVERWRITE;
import static io.mortise.api.command.KeyFlag.READ;
import static io.mortise.api.command.KeyFlag.UPDATE;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.command.Call;
import io.mortise.api.command.Command;
import io.mortise.api.command.CommandException;
import io.mortise.api.command.KeySpec;
import io.mortise.api.value.Expiry;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** The {@code BITOP} command. */
final class BitopCommand {
    private static final int FIRST_SOURCE = 3;

    private BitopCommand() {}

    static List<Command> commands() {
        return List.of(BITOP);
    }

    private static final Command BITOP = Bitmap.FAMILY
            .command("BITOP", "<AND | OR | XOR | NOT | DIFF | DIFF1 | ANDOR | ONE> destkey:key key...")
            .summary("Combines strings bit by bit, stores the result, and returns its length.")
            .arity(-4)
            .flags(WRITE, DENY_OOM, VERBATIM)
            .keys(KeySpec.at(2, OVERWRITE, UPDATE), KeySpec.from(FIRST_SOURCE, READ, ACCESS))
            .event("set")
            .handler(BitopCommand::operate);

    private static void operate(Call call) {
        BitOperator operation = BitOperator.parse(call.bytes(1));
        if (operation == BitOperator.NOT && call.count() != FIRST_SOURCE + 1) {
            throw new CommandException("ERR BITOP NOT must be called with a single source key.");
        }
        if (operation.singlesOutFirst() && call.count() == FIRST_SOURCE + 1) {
            throw new CommandException("ERR BITOP " + operation + " must be called with at least two source keys.");
        }
        List<Bitmap> sources = new ArrayList<>();
        for (int position = FIRST_SOURCE; position < call.count(); position++) {
            sources.add(new Bitmap(call.keyspace().string(call.key(position))));
        }
        call.requireRoom(1, sources.stream().mapToLong(Bitmap::size).max().orElseThrow());
        byte[] result = combine(operation, sources);
        if (operation.needsRedis8()) {
            call.restate(
                    result.length == 0
                            ? List.of(Bytes.of("DEL"), call.bytes(2))
                            : List.of(Bytes.of("SET"), call.bytes(2), Bytes.wrap(result)));
        }
        if (result.length == 0) {
            call.keyspace().delete(call.key(2));
        } else {
            call.keyspace().set(call.key(2), Bytes.wrap(result), Expiry.NEVER);
        }
        call.reply().integer(result.length);
    }

    /** A short source counts as padded with zeros. */
    private static byte[] combine(BitOperator operation, List<Bitmap> sources) {
        byte[] result =
                new byte[(int) sources.stream().mapToLong(Bitmap::size).max().orElseThrow()];
        if (operation == BitOperator.ONE) {
            combineSingles(sources, result);
        } else if (operation.singlesOutFirst()) {
            long used = operation == BitOperator.DIFF1
                    ? result.length
                    : sources.get(0).size();
            combine(BitOperator.OR, sources.subList(1, sources.size()), used, result);
            combine(operation, sources.subList(0, 1), used, result);
        } else if (operation == BitOperator.AND) {
            long used = sources.stream().mapToLong(Bitmap::size).min().orElseThrow();
            Arrays.fill(result, 0, (int) used, (byte) 0xff);
            combine(operation, sources, used, result);
        } else {
            combine(operation, sources, result.length, result);
        }
        return result;
    }

    /** Combines the sources into the first {@code used} bytes of the result. */
    private static void combine(BitOperator operation, List<Bitmap> sources, long used, byte[] result) {
        for (Bitmap source : sources) {
            long end = Math.min(source.size(), used);
            for (long start = 0; start < end; start += Bitmap.CHUNK_BYTES) {
                BitLoops.combine(operation, source.chunk(start, end), result, (int) start);
            }
        }
    }

    private static void combineSingles(List<Bitmap> sources, byte[] result) {
        byte[] seen = new byte[Math.min(result.length, Bitmap.CHUNK_BYTES)];
        for (long start = 0; start < result.length; start += Bitmap.CHUNK_BYTES) {
            Arrays.fill(seen, (byte) 0);
            for (Bitmap source : sources) {
                if (start < source.size()) {
                    BitLoops.combineSingles(source.chunk(start, source.size()), seen, result, (int) start);
                }
            }
        }
    }
}
