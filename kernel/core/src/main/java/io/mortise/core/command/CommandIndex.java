package io.mortise.core.command;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.command.Command;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * Commands by their name in either letter case: a sparse table with linear probing. Nearly every name has at most eight
 * bytes, and is then hashed and compared as one number.
 */
final class CommandIndex {

    private static final VarHandle EIGHT_BYTES =
            MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
    private static final long CASE_BITS = 0x2020202020202020L;
    private static final long GOLDEN_RATIO = 0x9E3779B97F4A7C15L;

    private final List<CommandEntry> sorted;
    private final @Nullable Slot[] slots;

    CommandIndex(Collection<CommandEntry> entries) {
        sorted = entries.stream()
                .sorted(Comparator.comparing(CommandEntry::name))
                .toList();
        slots = new Slot[Integer.highestOneBit(8 * entries.size() + 1)];
        for (CommandEntry entry : sorted) {
            Bytes name = Bytes.of(entry.name());
            long start = start(name);
            long letters = start ^ start(Bytes.of(entry.name().toUpperCase(Locale.ROOT)));
            int index = home(start);
            while (slots[index] != null) {
                index = (index + 1) & (slots.length - 1);
            }
            slots[index] = new Slot(entry, name.length(), start, letters & CASE_BITS);
        }
    }

    @Nullable
    CommandEntry find(Bytes name) {
        long start = start(name);
        for (int index = home(start); ; index = (index + 1) & (slots.length - 1)) {
            Slot slot = slots[index];
            if (slot == null) {
                return null;
            }
            if (slot.matches(name, start)) {
                return slot.entry;
            }
        }
    }

    List<CommandEntry> all() {
        return sorted;
    }

    List<Command> commands() {
        return sorted.stream().map(CommandEntry::command).toList();
    }

    private int home(long start) {
        return (int) (((start | CASE_BITS) * GOLDEN_RATIO) >>> 40) & (slots.length - 1);
    }

    /** The first eight bytes, with zeros where the name is shorter. */
    private static long start(Bytes name) {
        if (name.offset() + Long.BYTES > name.array().length) {
            long bytes = 0;
            for (int index = name.length() - 1; index >= 0; index--) {
                bytes = bytes << Byte.SIZE | (name.at(index) & 0xff);
            }
            return bytes;
        }
        long bytes = (long) EIGHT_BYTES.get(name.array(), name.offset());
        return name.length() >= Long.BYTES ? bytes : bytes & ((1L << (Byte.SIZE * name.length())) - 1);
    }

    /** An entry, with the start of its lower-case name and the case bits of the letters in that. */
    private record Slot(CommandEntry entry, int length, long start, long letters) {
        boolean matches(Bytes name, long nameStart) {
            return (nameStart | letters) == start
                    && name.length() == length
                    && (length <= Long.BYTES || name.is(entry.name()));
        }
    }
}
