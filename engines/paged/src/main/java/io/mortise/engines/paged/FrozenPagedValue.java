package io.mortise.engines.paged;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.engine.FrozenValue;
import io.mortise.api.value.Value;
import io.mortise.api.value.ValueType;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** A frozen value. It reads its own copy of the key's record, and pins the value's pages until it is closed. */
final class FrozenPagedValue implements FrozenValue {

    private final PageManager pages;
    private final ValueReader reader;
    private final ValueType type;
    private final long space;
    private final Bytes stored;
    private final AtomicBoolean closed = new AtomicBoolean();
    private @Nullable Value value;

    FrozenPagedValue(PageManager pages, ValueReader reader, PagedKeyRecord record) {
        this.reader = reader;
        this.pages = pages;
        this.type = record.type;
        this.space = record.space;
        this.stored = record.value;
        if (space != PageSpace.NONE) {
            pages.retain();
            pages.pins.pin(space, pages.nextId());
        }
    }

    @Override
    public Value value() {
        if (value == null) {
            value = reader.read(type, new PageSpace(pages, space), stored);
        }
        return value;
    }

    @Override
    public void close() {
        if (space != PageSpace.NONE && !closed.getAndSet(true)) {
            pages.unpin(space);
            pages.release();
        }
    }
}
