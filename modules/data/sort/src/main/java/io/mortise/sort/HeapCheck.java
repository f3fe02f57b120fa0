package io.mortise.sort;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.command.Call;
import org.jspecify.annotations.Nullable;

/**
 * Checks the free Java heap while a sort collects elements. An engine that stores its data in files returns copies,
 * which can fill the heap.
 */
final class HeapCheck {
    private static final int BYTES_PER_CHECK = 1 << 20;

    private final Call call;
    private long sinceCheck;

    HeapCheck(Call call) {
        this.call = call;
    }

    /** Counts bytes that the sort retains. Throws an {@code OOM} error if the heap has no room to continue. */
    void add(@Nullable Bytes kept) {
        sinceCheck += kept == null ? 0 : kept.length();
        if (sinceCheck >= BYTES_PER_CHECK) {
            sinceCheck = 0;
            call.requireRoom(0, BYTES_PER_CHECK);
        }
    }
}
