package io.mortise.engines.heap.packed;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.engine.FrozenValue;
import io.mortise.api.engine.Hasher;
import io.mortise.api.value.Value;
import io.mortise.engines.common.EncodingRules;
import io.mortise.engines.heap.large.LargeValue;

/** A copy of a packed value, for reading. It shares nothing with its key, so there is nothing to close. */
public final class FrozenPayload implements Payload, FrozenValue {

    private final ValueFormat format;
    private final byte[] content;
    private final long fieldDeadline;

    public FrozenPayload(Payload source) {
        format = source.format();
        content = source.bytes().toArray();
        fieldDeadline = source.fieldDeadline();
    }

    @Override
    public Value value() {
        return PackedValues.view(this);
    }

    @Override
    public void close() {}

    @Override
    public ValueFormat format() {
        return format;
    }

    @Override
    public byte[] array() {
        return content;
    }

    @Override
    public int start() {
        return 0;
    }

    @Override
    public int length() {
        return content.length;
    }

    @Override
    public Bytes bytes() {
        return Bytes.wrap(content);
    }

    @Override
    public long fieldDeadline() {
        return fieldDeadline;
    }

    @Override
    public void setFormat(ValueFormat changed) {
        throw readOnly();
    }

    @Override
    public int splice(int from, int to, int inserted) {
        throw readOnly();
    }

    @Override
    public void setPacked(ValueFormat changed, Bytes replacement) {
        throw readOnly();
    }

    @Override
    public LargeValue large() {
        throw readOnly();
    }

    @Override
    public void setLarge(ValueFormat changed, LargeValue value) {
        throw readOnly();
    }

    @Override
    public void setFieldDeadline(long deadline) {
        throw readOnly();
    }

    @Override
    public EncodingRules encodingRules() {
        throw readOnly();
    }

    @Override
    public Hasher hasher() {
        throw readOnly();
    }

    private static UnsupportedOperationException readOnly() {
        return new UnsupportedOperationException("a frozen value cannot be changed");
    }
}
