package io.mortise.engines.heap.large;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.engine.FrozenValue;
import io.mortise.api.engine.Hasher;
import io.mortise.api.value.SetValue;
import java.util.function.Consumer;
import java.util.random.RandomGenerator;

/** A set as an {@link ElementTable} of bare keys. */
public final class LargeSet extends TableValue implements SetValue {

    public LargeSet(Hasher hasher) {
        this(new ElementTable(hasher));
    }

    private LargeSet(ElementTable table) {
        super(table);
    }

    @Override
    public boolean contains(Bytes member) {
        return table.find(member) != ElementTable.ABSENT;
    }

    @Override
    public boolean add(Bytes member) {
        int tag = table.tag(member);
        boolean isNew = table.find(tag, member) == ElementTable.ABSENT;
        if (isNew) {
            table.add(tag, member, Bytes.EMPTY, ElementRecords.NO_NUMBER);
        }
        return isNew;
    }

    @Override
    public void forEach(Consumer<Bytes> visitor) {
        table.forEach(address -> visitor.accept(table.key(address)));
    }

    @Override
    public long scan(long cursor, int count, Consumer<Bytes> visitor) {
        return table.scan(cursor, count, address -> visitor.accept(table.key(address)));
    }

    @Override
    public Bytes randomMember(RandomGenerator random) {
        return table.key(table.random(random));
    }

    @Override
    public FrozenValue freeze() {
        return table.freeze(LargeSet::new);
    }
}
