package io.mortise.bitmaps;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.bytes.Numbers;
import io.mortise.api.command.Call;
import io.mortise.api.command.CommandException;

/** An integer stored in a run of bits, highest bit first. */
record BitField(boolean signed, int width, long offset) {
    /**
     * Parses a type such as {@code i16}, and the offset after it. The offset counts bits or, with a leading {@code #},
     * fields.
     */
    static BitField parse(Call call, int position) {
        Bytes type = call.bytes(position);
        boolean signed = startsWith(type, 'i');
        long width = signed || startsWith(type, 'u') ? Numbers.parseOr(rest(type), 0) : 0;
        if (width < 1 || width > (signed ? Long.SIZE : Long.SIZE - 1)) {
            throw new CommandException("ERR Invalid bitfield type. Use something like i16 u8."
                    + " Note that u64 is not supported but i64 is.");
        }
        Bytes place = call.bytes(position + 1);
        long offset = startsWith(place, '#')
                ? SingleBitCommands.offset(call, rest(place), (int) width)
                : SingleBitCommands.offset(call, place, 1);
        return new BitField(signed, (int) width, offset);
    }

    long read(Bitmap bitmap) {
        return wrap(bitmap.get(offset, width));
    }

    /** Truncates the value to this field's width, and sign-extends it if the field is signed. */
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

    private static boolean startsWith(Bytes argument, char prefix) {
        return !argument.isEmpty() && argument.at(0) == prefix;
    }

    private static Bytes rest(Bytes argument) {
        return argument.slice(1, argument.length());
    }
}
