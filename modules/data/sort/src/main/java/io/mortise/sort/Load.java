package io.mortise.sort;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.command.Call;
import org.jspecify.annotations.Nullable;

/** Looks at the heap as a sort gathers bytes, since an engine that keeps its data in files hands out copies. */
final class Load {
    private static final int BYTES_PER_LOOK = 1 << 20;

    private final Call call;
    private long sinceLook;

    Load(Call call) {
        this.call = call;
    }

    /** Notes bytes that are kept, and throws an {@code OOM} error if there is no room to go on. */
    void add(@Nullable Bytes kept) {
        sinceLook += kept == null ? 0 : kept.length();
        if (sinceLook >= BYTES_PER_LOOK) {
            sinceLook = 0;
            call.requireRoom(0, BYTES_PER_LOOK);
        }
    }
}
