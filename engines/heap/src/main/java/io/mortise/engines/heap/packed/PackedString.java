package io.mortise.engines.heap.packed;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.value.StringValue;
import io.mortise.engines.heap.large.LargeString;
import java.util.Arrays;

/** A string that is its bytes and nothing more. */
final class PackedString implements StringValue {

    static final int MAX_LENGTH = 64 * 1024;

    private final Payload payload;

    PackedString(Payload payload) {
        this.payload = payload;
    }

    @Override
    public long size() {
        return isLarge() ? large().size() : payload.length();
    }

    @Override
    public Bytes bytes() {
        return isLarge() ? large().bytes() : payload.bytes();
    }

    @Override
    public Bytes read(int offset, int length) {
        return isLarge() ? large().read(offset, length) : payload.bytes().slice(offset, offset + length);
    }

    @Override
    public void write(int offset, Bytes bytes) {
        long end = (long) offset + bytes.length();
        if (!isLarge() && end > MAX_LENGTH) {
            payload.setLarge(ValueFormat.LARGE_STRING, new LargeString(payload.bytes()));
        }
        if (isLarge()) {
            large().write(offset, bytes);
            return;
        }
        int growth = (int) end - payload.length();
        if (growth > 0) {
            int gap = payload.splice(payload.end(), payload.end(), growth);
            Arrays.fill(payload.array(), gap, gap + growth, (byte) 0);
        }
        payload.setFormat(ValueFormat.EDITED_STRING);
        bytes.copyTo(payload.array(), payload.start() + offset);
    }

    private boolean isLarge() {
        return payload.format() == ValueFormat.LARGE_STRING;
    }

    private StringValue large() {
        return (StringValue) payload.large();
    }
}
