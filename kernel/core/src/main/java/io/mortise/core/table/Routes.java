package io.mortise.core.table;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.command.Command;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * Routes by their word in either letter case: a sparse table with linear probing. Nearly every word has at most eight
 * bytes, and is then hashed and compared as one number.
 */
final class Routes {

    private static final VarHandle EIGHT_BYTES =
            MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
    private static final long CASE_BITS = 0x2020202020202020L;
    private static final long GOLDEN_RATIO = 0x9E3779B97F4A7C15L;

    private final List<Route> sorted;
    private final @Nullable Slot[] slots;

    Routes(Collection<Route> routes) {
        sorted = routes.stream().sorted(Comparator.comparing(Route::word)).toList();
        slots = new Slot[Integer.highestOneBit(8 * routes.size() + 1)];
        for (Route route : sorted) {
            Bytes word = Bytes.of(route.word());
            long start = start(word);
            long letters = start ^ start(Bytes.of(route.word().toUpperCase(Locale.ROOT)));
            int index = home(start);
            while (slots[index] != null) {
                index = (index + 1) & (slots.length - 1);
            }
            slots[index] = new Slot(route, word.length(), start, letters & CASE_BITS);
        }
    }

    @Nullable
    Route find(Bytes word) {
        long start = start(word);
        for (int index = home(start); ; index = (index + 1) & (slots.length - 1)) {
            Slot slot = slots[index];
            if (slot == null) {
                return null;
            }
            if (slot.matches(word, start)) {
                return slot.route;
            }
        }
    }

    List<Route> all() {
        return sorted;
    }

    List<Command> commands() {
        return sorted.stream().map(Route::command).toList();
    }

    private int home(long start) {
        return (int) (((start | CASE_BITS) * GOLDEN_RATIO) >>> 40) & (slots.length - 1);
    }

    /** The first eight bytes, with zeros where the word is shorter. */
    private static long start(Bytes word) {
        if (word.offset() + Long.BYTES > word.array().length) {
            return (long) EIGHT_BYTES.get(Arrays.copyOf(word.toArray(), Long.BYTES), 0);
        }
        long bytes = (long) EIGHT_BYTES.get(word.array(), word.offset());
        return word.length() >= Long.BYTES ? bytes : bytes & ((1L << (Byte.SIZE * word.length())) - 1);
    }

    /** A route, with the start of its lower-case word and the case bits of the letters in that. */
    private record Slot(Route route, int length, long start, long letters) {
        boolean matches(Bytes word, long wordStart) {
            return (wordStart | letters) == start
                    && word.length() == length
                    && (length <= Long.BYTES || word.is(route.word()));
        }
    }
}
