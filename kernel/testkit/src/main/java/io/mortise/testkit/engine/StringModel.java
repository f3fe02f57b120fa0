package io.mortise.testkit.engine;

import static org.junit.jupiter.api.Assertions.assertEquals;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.value.StringValue;
import java.util.Arrays;
import java.util.Set;
import java.util.function.Consumer;

/** A string as an array. */
final class StringModel extends ValueModel<StringValue> {

    private byte[] content = {};
    private int length;
    private int growths;

    StringModel(SeededRandom seeded, Elements elements) {
        super(StringValue.class, seeded, elements);
    }

    /** The model of a string that was set to those bytes. */
    static StringModel holding(Bytes content, SeededRandom seeded) {
        StringModel model = new StringModel(seeded, Elements.ANY);
        model.content = content.toArray();
        model.length = content.length();
        return model;
    }

    @Override
    public int size() {
        return growths;
    }

    @Override
    long expectedSize() {
        return length;
    }

    @Override
    Set<String> encodings() {
        return Set.of("int", "embstr", "raw");
    }

    @Override
    void add(StringValue value) {
        int gap = seeded.oneIn(4) ? seeded.below(60) - Math.min(length, 20) : 0;
        write(value, length + gap, nonEmptyElement());
        growths++;
    }

    @Override
    boolean remove(StringValue value) {
        return false;
    }

    @Override
    void update(StringValue value) {
        Bytes bytes = nonEmptyElement();
        int offset = seeded.below(length);
        write(value, offset, bytes.slice(0, Math.min(bytes.length(), length - offset)));
    }

    @Override
    void query(StringValue value) {
        int offset = seeded.below(length + 1);
        int count = seeded.below(Math.min(length - offset, 20_000) + 1);
        assertEquals(Bytes.wrap(content, offset, count), value.read(offset, count));
    }

    @Override
    Consumer<StringValue> contentsCheck() {
        Bytes expected = Bytes.wrap(content, 0, length).copy();
        int third = length / 3;
        return value -> {
            assertEquals(expected, value.bytes());
            assertEquals(expected.slice(third, 2 * third), value.read(third, third));
        };
    }

    private Bytes nonEmptyElement() {
        Bytes element = elements.next(seeded);
        return element.isEmpty() ? seeded.bytes(1) : element;
    }

    private void write(StringValue value, int offset, Bytes bytes) {
        length = Math.max(length, offset + bytes.length());
        if (length > content.length) {
            content = Arrays.copyOf(content, 2 * length);
        }
        bytes.copyTo(content, offset);
        value.write(offset, bytes);
    }
}
