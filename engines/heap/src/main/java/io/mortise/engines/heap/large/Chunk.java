package io.mortise.engines.heap.large;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.value.ListValue.End;
import java.util.function.Predicate;

/**
 * A run of list elements in one array, with room to grow at either end.
 *
 * <pre>
 * | room | length | element | length | length | element | length | room |
 *        ^ start                                                 ^ end
 * </pre>
 *
 * The length stands on both sides of an element, so the run can be walked either way. A <em>position</em> is the place
 * between two elements, in bytes from the start. An element of more than {@link #MAX_BYTES} is alone in its chunk.
 */
final class Chunk {

    static final int MAX_BYTES = 8192;

    private final int generation;
    private byte[] data;
    private int start;
    private int end;
    private int count;

    /** An empty chunk with all its room towards that end. */
    Chunk(int generation, int capacity, End towards) {
        this.generation = generation;
        this.data = new byte[capacity];
        this.start = towards == End.LEFT ? capacity : 0;
        this.end = start;
    }

    /** How many bytes an element of that length takes. */
    static int sizeFor(int length) {
        return length + 2 * LengthPrefixes.width(length);
    }

    /** A chunk with the same elements, and no room. */
    Chunk copy(int newGeneration) {
        Chunk copy = new Chunk(newGeneration, bytes(), End.RIGHT);
        copy.append(this, 0, count);
        return copy;
    }

    int generation() {
        return generation;
    }

    int count() {
        return count;
    }

    /** The bytes that the elements take, which is also the position after the last. */
    int bytes() {
        return end - start;
    }

    int capacity() {
        return data.length;
    }

    int room(End side) {
        return side == End.LEFT ? start : data.length - end;
    }

    /** The element that starts at the position. */
    Bytes elementAt(int position) {
        int length = LengthPrefixes.read(data, start + position);
        return Bytes.wrap(data, start + position + LengthPrefixes.width(length), length);
    }

    int next(int position) {
        return position + sizeFor(LengthPrefixes.read(data, start + position));
    }

    int previous(int position) {
        return position - sizeFor(LengthPrefixes.readBefore(data, start + position));
    }

    /** The position before the element with that index, found from the nearer end. */
    int positionOf(int index) {
        boolean fromLeft = index <= count / 2;
        int position = fromLeft ? 0 : bytes();
        for (int steps = fromLeft ? index : count - index; steps > 0; steps--) {
            position = fromLeft ? next(position) : previous(position);
        }
        return position;
    }

    /** The index of the equal element nearest to the given end, or -1. */
    int find(Bytes element, End from) {
        int position = from == End.LEFT ? 0 : bytes();
        for (int step = 0; step < count; step++) {
            int following = from == End.LEFT ? next(position) : previous(position);
            if (element.equals(elementAt(Math.min(position, following)))) {
                return from == End.LEFT ? step : count - 1 - step;
            }
            position = following;
        }
        return -1;
    }

    /** Visits the elements after the position, and tells whether the visitor wants more. */
    boolean visitRightwards(int position, Predicate<Bytes> visitor) {
        for (; position < bytes(); position = next(position)) {
            if (!visitor.test(elementAt(position))) {
                return false;
            }
        }
        return true;
    }

    /** Visits the elements before the position, and tells whether the visitor wants more. */
    boolean visitLeftwards(int position, Predicate<Bytes> visitor) {
        while (position > 0) {
            position = previous(position);
            if (!visitor.test(elementAt(position))) {
                return false;
            }
        }
        return true;
    }

    void insert(int position, Bytes element) {
        openGap(position, sizeFor(element.length()));
        write(position, element);
        count++;
    }

    /** Replaces the element between two positions. */
    void replace(int from, int to, Bytes element) {
        if (to - from == sizeFor(element.length())) {
            write(from, element);
        } else {
            remove(from, to, 1);
            insert(from, element);
        }
    }

    /** Appends the other chunk's elements from the position on, of which there are that many. */
    void append(Chunk other, int position, int elements) {
        int size = other.bytes() - position;
        int target = bytes();
        openGap(target, size);
        System.arraycopy(other.data, other.start + position, data, start + target, size);
        count += elements;
    }

    /** Removes the elements between two positions, of which there are that many. */
    void remove(int from, int to, int elements) {
        if (from == 0) {
            start += to;
        } else {
            System.arraycopy(data, start + to, data, start + from, bytes() - to);
            end -= to - from;
        }
        count -= elements;
    }

    /** Removes at most {@code limit} equal elements, those nearest the given end, in one pass. */
    void removeEqual(Bytes element, End from, long limit) {
        boolean rightwards = from == End.LEFT;
        int position = rightwards ? 0 : bytes();
        int kept = position;
        int countBefore = count;
        for (int step = 0; step < countBefore; step++) {
            int following = rightwards ? next(position) : previous(position);
            int source = Math.min(position, following);
            if (countBefore - count < limit && element.equals(elementAt(source))) {
                count--;
            } else {
                int shift = kept - position;
                if (shift != 0) {
                    System.arraycopy(
                            data, start + source, data, start + source + shift, Math.abs(following - position));
                }
                kept = following + shift;
            }
            position = following;
        }
        if (rightwards) {
            end = start + kept;
        } else {
            start += kept;
        }
    }

    private void write(int position, Bytes element) {
        int content = LengthPrefixes.write(data, start + position, element.length());
        element.copyTo(data, content);
        LengthPrefixes.write(data, content + element.length(), element.length());
    }

    private void openGap(int position, int size) {
        End side = position == 0 && (count > 0 || start > 0) ? End.LEFT : End.RIGHT;
        if (room(side) < size) {
            grow(side, size);
        }
        if (side == End.LEFT) {
            start -= size;
        } else {
            if (position < bytes()) {
                System.arraycopy(data, start + position, data, start + position + size, bytes() - position);
            }
            end += size;
        }
    }

    /** Makes room on one side. The other keeps some of its own, so that pushing to both in turn stays cheap. */
    private void grow(End side, int size) {
        int bytes = bytes();
        int spare = bytes / 16;
        int left = side == End.LEFT ? size + spare : Math.min(room(End.LEFT), spare);
        int right = side == End.RIGHT ? size + spare : Math.min(room(End.RIGHT), spare);
        byte[] grown = new byte[left + bytes + right];
        System.arraycopy(data, start, grown, left, bytes);
        data = grown;
        start = left;
        end = left + bytes;
    }
}
