package io.mortise.engines.heap.large;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.engine.FrozenValue;
import io.mortise.api.value.StringValue;
import io.mortise.api.value.Value;
import java.lang.invoke.VarHandle;
import java.util.Arrays;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/**
 * A {@link LargeString} as it was, read from the very array that is still being written.
 *
 * <p>The writer saves a page aside before it first changes it. The reader copies from the array first, and then lays
 * the saved pages over its copy. If it saw a changed byte, it therefore also sees the page that was saved before.
 */
final class FrozenString implements FrozenValue, StringValue {

    private static final int PAGE_BYTES = 8192;

    private final byte[] array;
    private final int length;
    private final Map<Integer, byte[]> savedPages = new ConcurrentHashMap<>();
    private volatile boolean open = true;

    FrozenString(byte[] array, int length) {
        this.array = array;
        this.length = length;
    }

    boolean isOpen() {
        return open;
    }

    /** Called by the writer before it changes that range. */
    void preserve(int from, int to) {
        for (long start = pageStart(from); from < length && start < Math.min(to, length); start += PAGE_BYTES) {
            savedPages.computeIfAbsent((int) start, this::copyPage);
        }
        VarHandle.storeStoreFence();
    }

    @Override
    public Value value() {
        return this;
    }

    @Override
    public long size() {
        return length;
    }

    @Override
    public Bytes read(int offset, int count) {
        int end = offset + count;
        byte[] copy = Arrays.copyOfRange(array, offset, end);
        VarHandle.loadLoadFence();
        for (long start = pageStart(offset); start < end; start += PAGE_BYTES) {
            byte[] page = savedPages.get((int) start);
            if (page != null) {
                int from = (int) Math.max(start, offset);
                int to = (int) Math.min(start + page.length, end);
                System.arraycopy(page, from - (int) start, copy, from - offset, to - from);
            }
        }
        return Bytes.wrap(copy);
    }

    @Override
    public void write(int offset, Bytes bytes) {
        throw new UnsupportedOperationException("the string is frozen");
    }

    @Override
    public void close() {
        open = false;
        savedPages.clear();
    }

    private byte[] copyPage(int start) {
        return Arrays.copyOfRange(array, start, start + Math.min(PAGE_BYTES, length - start));
    }

    private static int pageStart(int offset) {
        return offset - offset % PAGE_BYTES;
    }
}
