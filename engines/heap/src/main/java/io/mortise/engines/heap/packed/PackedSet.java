package io.mortise.engines.heap.packed;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.bytes.Numbers;
import io.mortise.api.value.SetValue;
import io.mortise.engines.heap.large.LargeSet;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.random.RandomGenerator;

/**
 * A set. It starts as {@link PackedIntegers}, and changes to length-prefixed members, in insertion order, when it gets a member that is not an integer.
 *
 * <pre>
 * | count | member | member | ...
 * </pre>
 */
final class PackedSet extends PackedCollection implements SetValue {

    PackedSet(Payload payload) {
        super(payload);
    }

    @Override
    public boolean contains(Bytes member) {
        if (isLarge()) {
            return large().contains(member);
        }
        return holdsIntegers() ? indexOfInteger(member) >= 0 : find(member) != ABSENT;
    }

    @Override
    public boolean add(Bytes member) {
        if (isLarge()) {
            return large().add(member);
        }
        if (!holdsIntegers()) {
            return addText(member);
        }
        if (Numbers.isInteger(member) && (count() > 0 || payload.encodingRules().allowsIntegerSet(1))) {
            return addInteger(member);
        }
        convertFromIntegers(member);
        return add(member);
    }

    @Override
    public boolean remove(Bytes member) {
        if (isLarge()) {
            return large().remove(member);
        }
        if (!holdsIntegers()) {
            return removeItems(member);
        }
        int index = indexOfInteger(member);
        if (index >= 0) {
            new PackedIntegers(payload).remove(index);
        }
        return index >= 0;
    }

    @Override
    public void forEach(Consumer<Bytes> visitor) {
        if (isLarge()) {
            large().forEach(visitor);
        } else if (holdsIntegers()) {
            PackedIntegers integers = new PackedIntegers(payload);
            for (int index = 0; index < count(); index++) {
                visitor.accept(Bytes.of(integers.get(index)));
            }
        } else {
            byte[] array = payload.array();
            int end = payload.end();
            for (int at = first(); at < end; at = next(array, at)) {
                visitor.accept(PrefixedBytes.read(array, at));
            }
        }
    }

    @Override
    public long scan(long cursor, int count, Consumer<Bytes> visitor) {
        if (isLarge()) {
            return large().scan(cursor, count, visitor);
        }
        forEach(visitor);
        return 0;
    }

    @Override
    public Bytes randomMember(RandomGenerator random) {
        if (isLarge()) {
            return large().randomMember(random);
        }
        int index = random.nextInt(count());
        return holdsIntegers()
                ? Bytes.of(new PackedIntegers(payload).get(index))
                : PrefixedBytes.read(payload.array(), skip(first(), index));
    }

    @Override
    int next(byte[] array, int at) {
        return PrefixedBytes.skip(array, at);
    }

    private boolean addInteger(Bytes member) {
        long number = Numbers.parseOr(member, 0);
        PackedIntegers integers = new PackedIntegers(payload);
        int index = integers.search(number);
        if (index >= 0) {
            return false;
        }
        if (!payload.encodingRules().allowsIntegerSet(count() + 1L) || !hasRoomFor((count() + 1L) * Long.BYTES)) {
            return convertToLarge().add(member);
        }
        integers.insert(~index, number);
        return true;
    }

    private boolean addText(Bytes member) {
        if (find(member) != ABSENT) {
            return false;
        }
        if (!payload.encodingRules().allowsSet(count() + 1L, member.length()) || !hasRoomFor(member.length())) {
            return convertToLarge().add(member);
        }
        append(member);
        return true;
    }

    private void append(Bytes member) {
        int at = insertGap(payload.end(), PrefixedBytes.size(member));
        PrefixedBytes.write(payload.array(), at, member);
    }

    /** Converts to the format that can hold the new member too. */
    private void convertFromIntegers(Bytes newcomer) {
        List<Bytes> members = new ArrayList<>();
        forEach(members::add);
        int longest = newcomer.length();
        for (Bytes member : members) {
            longest = Math.max(longest, member.length());
        }
        if (payload.encodingRules().allowsSet(count() + 1L, longest)
                && hasRoomFor((long) count() * Numbers.MAX_DIGITS)) {
            payload.setPacked(ValueFormat.SET, PackedValues.empty(ValueFormat.SET));
            members.forEach(this::append);
        } else {
            convertToLarge();
        }
    }

    private SetValue convertToLarge() {
        LargeSet large = new LargeSet(payload.hasher());
        forEach(large::add);
        payload.setLarge(ValueFormat.LARGE_SET, large);
        return large;
    }

    /** Negative if the member is absent. */
    private int indexOfInteger(Bytes member) {
        return Numbers.isInteger(member) ? new PackedIntegers(payload).search(Numbers.parseOr(member, 0)) : ABSENT;
    }

    private boolean holdsIntegers() {
        return payload.format() == ValueFormat.INTEGER_SET;
    }

    private SetValue large() {
        return (SetValue) payload.large();
    }
}
