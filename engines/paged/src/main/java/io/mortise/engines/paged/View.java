package io.mortise.engines.paged;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.engine.FrozenValue;
import io.mortise.api.value.Value;
import io.mortise.api.value.ValueType;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** A frozen value: a second reading of its key's record, whose pages are pinned until it is closed. */
final class View implements FrozenValue {

    private final Pages pages;
    private final ValueReader reader;
    private final ValueType type;
    private final long space;
    private final Bytes stored;
    private final AtomicBoolean closed = new AtomicBoolean();
    private @Nullable Value value;

    View(Pages pages, ValueReader reader, KeyRecord record) {
        this.reader = reader;
        this.pages = pages;
        this.type = record.type;
        this.space = record.space;
        this.stored = record.value;
        if (space != Space.NONE) {
            pages.retain();
            pages.pins.pin(space, pages.nextId());
        }
    }

    @Override
    public Value value() {
        if (value == null) {
            value = reader.read(type, new Space(pages, space), stored);
        }
        return value;
    }

    @Override
    public void close() {
        if (space != Space.NONE && !closed.getAndSet(true)) {
            pages.freeLater(pages.pins.unpin(space));
            pages.release();
        }
    }
}
