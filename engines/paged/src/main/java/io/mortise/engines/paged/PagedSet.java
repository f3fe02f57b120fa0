package io.mortise.engines.paged;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.bytes.Numbers;
import io.mortise.api.engine.Hasher;
import io.mortise.api.value.SetValue;
import io.mortise.engines.common.EncodingRules;
import io.mortise.engines.common.Encodings;
import java.nio.ByteBuffer;
import java.util.function.Consumer;
import java.util.random.RandomGenerator;

/** A set: one tree of {@link MemberTree}, after a byte that tells their order. */
final class PagedSet extends PagedValue implements SetValue {

    private static final byte NUMERIC = 0;
    private static final byte AS_ADDED = 1;
    private static final byte HASHED = 2;

    private final EncodingRules rules;
    private final MemberTree members;
    private byte order;

    PagedSet(PageSpace space, ByteBuffer source, Hasher hasher, EncodingRules rules) {
        super(space);
        this.rules = rules;
        order = source.get();
        members = new MemberTree(readTrees(source, 1).get(0), hasher, order == HASHED);
    }

    @Override
    public long size() {
        return members.size();
    }

    @Override
    public boolean contains(Bytes member) {
        return find(member) >= 0;
    }

    @Override
    public boolean add(Bytes member) {
        long found = find(member);
        if (found >= 0) {
            return false;
        }
        space.pages.checkWritable();
        byte before = order;
        order = orderWith(member);
        if (order != before) {
            if (order == HASHED) {
                members.convertToHashed();
            }
            found = find(member);
        }
        members.put(found, member, Bytes.EMPTY);
        return true;
    }

    @Override
    public boolean remove(Bytes member) {
        return members.remove(member);
    }

    @Override
    public void forEach(Consumer<Bytes> visitor) {
        members.forEach(rank -> visitor.accept(members.name(rank)));
    }

    @Override
    public long scan(long cursor, int count, Consumer<Bytes> visitor) {
        return members.scan(cursor, count, rank -> visitor.accept(members.name(rank)));
    }

    @Override
    public Bytes randomMember(RandomGenerator random) {
        return members.randomName(random);
    }

    @Override
    String encoding() {
        return order == NUMERIC ? Encodings.INTSET : order == AS_ADDED ? Encodings.LISTPACK : Encodings.HASHTABLE;
    }

    @Override
    int headerLength() {
        return 1;
    }

    @Override
    void writeHeader(ByteBuffer target) {
        target.put(order);
    }

    private byte orderWith(Bytes added) {
        if (order == NUMERIC && Numbers.isInteger(added)) {
            return rules.allowsIntegerSet(size() + 1) ? NUMERIC : HASHED;
        }
        return order != HASHED && rules.allowsSet(size() + 1, added.length()) ? AS_ADDED : HASHED;
    }

    private long find(Bytes member) {
        if (order != NUMERIC) {
            return members.find(member);
        }
        if (!Numbers.isInteger(member)) {
            return ~size();
        }
        long wanted = Numbers.parseOr(member, 0);
        long low = 0;
        long high = size();
        while (low < high) {
            long middle = (low + high) >>> 1;
            if (Numbers.parseOr(members.name(middle), 0) < wanted) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        return low < size() && members.name(low).equals(member) ? low : ~low;
    }
}
