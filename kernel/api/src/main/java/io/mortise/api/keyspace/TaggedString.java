package io.mortise.api.keyspace;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.value.StringValue;
import java.util.Objects;

/** A {@link DataType}'s string, without the tag at its start. */
record TaggedString(StringValue whole, Bytes tag) implements StringValue {

    @Override
    public long size() {
        return Math.max(0, whole.size() - tag.length());
    }

    @Override
    public Bytes read(int offset, int length) {
        return length == 0 ? Bytes.EMPTY : whole.read(position(offset), length);
    }

    @Override
    public void write(int offset, Bytes bytes) {
        int position = position(offset);
        if (whole.isEmpty()) {
            whole.write(0, tag);
        }
        whole.write(position, bytes);
    }

    private int position(int offset) {
        return tag.length() + Objects.checkIndex(offset, Integer.MAX_VALUE - tag.length());
    }
}
