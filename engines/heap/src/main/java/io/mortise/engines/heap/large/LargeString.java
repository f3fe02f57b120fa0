package io.mortise.engines.heap.large;

import static io.mortise.engines.heap.large.InvariantChecks.require;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.engine.FrozenValue;
import io.mortise.api.value.StringValue;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;

/**
 * A string in one array, so that any part of it can be read without a copy. It starts with no spare room, and gets room
 * in proportion to its length when it grows. The bytes past its length are always zero.
 */
public final class LargeString implements LargeValue, StringValue {

    private static final int OVERHEAD = 40;
    private static final int MAX_CAPACITY = Integer.MAX_VALUE - 8;

    /** Below this length the room is doubled; above it, a quarter is added. */
    private static final int DOUBLING_LIMIT = 1 << 20;

    private byte[] array;
    private int length;

    /** The frozen views that read {@link #array}. */
    private List<FrozenString> views = List.of();

    public LargeString(Bytes initial) {
        this.array = initial.toArray();
        this.length = array.length;
    }

    @Override
    public long size() {
        return length;
    }

    @Override
    public Bytes read(int offset, int count) {
        return Bytes.wrap(array, offset, count);
    }

    @Override
    public void write(int offset, Bytes bytes) {
        int end = Math.addExact(offset, bytes.length());
        if (end > array.length) {
            grow(end);
        } else if (!views.isEmpty()) {
            preserve(offset, end);
        }
        bytes.copyTo(array, offset);
        length = Math.max(length, end);
    }

    /** Overwrites the array with the new content if that nearly fills it, and returns whether it did. */
    public boolean replace(Bytes content) {
        int newLength = content.length();
        if (newLength > array.length
                || newLength < array.length - array.length / 8
                || openViews().findAny().isPresent()) {
            return false;
        }
        content.copyTo(array, 0);
        Arrays.fill(array, newLength, Math.max(newLength, length), (byte) 0);
        length = newLength;
        return true;
    }

    @Override
    public FrozenValue freeze() {
        FrozenString view = new FrozenString(array, length);
        views = Stream.concat(openViews(), Stream.of(view)).toList();
        return view;
    }

    @Override
    public long bytesUsed() {
        return OVERHEAD + (long) array.length;
    }

    @Override
    public void checkInvariants() {
        for (int index = length; index < array.length; index++) {
            require(array[index] == 0, "the room is all zeros");
        }
    }

    /** The room follows the old length, so one write far past the end takes no more than it needs. */
    private void grow(int needed) {
        long roomy = (long) length + (length < DOUBLING_LIMIT ? length : length / 4);
        array = Arrays.copyOf(array, Math.max(needed, (int) Math.min(roomy, MAX_CAPACITY)));
        views = List.of();
    }

    private void preserve(int from, int to) {
        boolean anyClosed = false;
        for (FrozenString view : views) {
            if (view.isOpen()) {
                view.preserve(from, to);
            } else {
                anyClosed = true;
            }
        }
        if (anyClosed) {
            views = openViews().toList();
        }
    }

    private Stream<FrozenString> openViews() {
        return views.stream().filter(FrozenString::isOpen);
    }
}
