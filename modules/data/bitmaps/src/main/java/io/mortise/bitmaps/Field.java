package io.mortise.bitmaps;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.bytes.Numbers;
import io.mortise.api.command.Call;
import io.mortise.api.command.CommandException;

/** An integer stored in a run of bits, highest bit first. */
record Field(boolean signed, int width, long offset) {
    /** Reads a type such as {@code i16}, and after it an offset in bits, or after {@code #} in widths. */
    static Field parse(Call call, int position) {
        Bytes type = call.bytes(position);
        boolean signed = startsWith(type, 'i');
        long width = signed || startsWith(type, 'u') ? Numbers.parseOr(rest(type), 0) : 0;
        if (width < 1 || width > (signed ? Long.SIZE : Long.SIZE - 1)) {
            throw new CommandException("ERR Invalid bitfield type. Use something like i16 u8."
                    + " Note that u64 is not supported but i64 is.");
        }
        Bytes place = call.bytes(position + 1);
        long offset =
                startsWith(place, '#') ? Bits.offset(call, rest(place), (int) width) : Bits.offset(call, place, 1);
        return new Field(signed, (int) width, offset);
    }

    long read(Bitmap bitmap) {
        return wrap(bitmap.get(offset, width));
    }

    /** The number that the value's low bits stand for. */
    long wrap(long value) {
        int unused = Long.SIZE - width;
        return signed ? value << unused >> unused : value << unused >>> unused;
    }

    long greatest() {
        return Long.MAX_VALUE >> (Long.SIZE - width - (signed ? 0 : 1));
    }

    long least() {
        return signed ? -greatest() - 1 : 0;
    }

    private static boolean startsWith(Bytes word, char prefix) {
        return !word.isEmpty() && word.at(0) == prefix;
    }

    private static Bytes rest(Bytes word) {
        return word.slice(1, word.length());
    }
}
