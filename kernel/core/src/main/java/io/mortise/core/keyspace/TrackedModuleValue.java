package io.mortise.core.keyspace;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.command.CommandException;
import io.mortise.api.value.ModuleValue;
import io.mortise.api.value.ValueType;
import io.mortise.core.journal.JournalCommand;
import io.mortise.core.memory.JavaHeap;
import java.util.List;
import java.util.Objects;
import java.util.function.BiPredicate;
import org.jspecify.annotations.Nullable;

/** See {@link TrackedValue}. */
final class TrackedModuleValue extends TrackedValue<ModuleValue> implements ModuleValue {

    /** The tag that the first write gives an empty value. */
    private Bytes tag;

    TrackedModuleValue(OpenKey key, Bytes tag) {
        super(key, ValueType.MODULE);
        this.tag = tag;
    }

    @Override
    public Bytes tag() {
        return isEmpty() ? tag : present().tag();
    }

    @Override
    public void setTag(Bytes newTag) {
        if (!isEmpty() && !tag().equals(newTag)) {
            throw CommandException.wrongType();
        }
        tag = newTag;
    }

    @Override
    public @Nullable Bytes get(Bytes field) {
        ModuleValue map = stored();
        return map == null ? null : map.get(field);
    }

    @Override
    public int length(Bytes field) {
        ModuleValue map = stored();
        return map == null ? ABSENT : map.length(field);
    }

    @Override
    public Bytes read(Bytes field, int offset, int length) {
        return present().read(field, offset, length);
    }

    @Override
    public void prefetch(List<Bytes> fields) {
        if (stored() != null) {
            present().prefetch(fields);
        }
    }

    @Override
    public boolean put(Bytes field, Bytes value) {
        ModuleValue map = tagged();
        boolean added = map.put(field, value);
        key.grew((long) field.length() + value.length());
        if (key.changed()) {
            key.record(JournalCommand.MODULEVALUE_SET).add(map.tag()).add(field).add(value);
        }
        return added;
    }

    @Override
    public void write(Bytes field, int offset, Bytes bytes) {
        Objects.checkFromIndexSize(offset, bytes.length(), Integer.MAX_VALUE);
        long added = Math.max(0, (long) offset + bytes.length() - length(field));
        if (added >= JavaHeap.LARGE) {
            key.requireRoom(added);
        }
        ModuleValue map = tagged();
        map.write(field, offset, bytes);
        if (added > 0) {
            key.grew(added);
        }
        if (key.changed()) {
            recordWrite(key, map.tag(), field, offset, bytes);
        }
    }

    @Override
    public boolean hasBits(Bytes field, long[] bits) {
        return present().hasBits(field, bits);
    }

    @Override
    public void setBits(Bytes field, long[] bits) {
        long lengthInBits = (long) Byte.SIZE * length(field);
        for (long bit : bits) {
            Objects.checkIndex(bit, lengthInBits);
        }
        if (bits.length == 0) {
            return;
        }
        ModuleValue map = writable();
        map.setBits(field, bits);
        if (key.changed()) {
            for (long bit : bits) {
                int offset = (int) (bit >>> 3);
                recordWrite(key, map.tag(), field, offset, map.read(field, offset, 1));
            }
        }
    }

    @Override
    public boolean remove(Bytes field) {
        if (length(field) == ABSENT) {
            return false;
        }
        writable().remove(field);
        if (key.changed()) {
            key.merge(JournalCommand.MODULEVALUE_DEL).add(field);
        }
        return true;
    }

    @Override
    public void removeRange(long rank, long count) {
        Objects.checkFromIndexSize(rank, count, size());
        if (count == 0) {
            return;
        }
        writable().removeRange(rank, count);
        if (key.changed()) {
            key.record(JournalCommand.MODULEVALUE_DELRANGE).add(rank).add(count);
        }
    }

    @Override
    public long countBelow(Bytes field) {
        return stored() == null ? 0 : present().countBelow(field);
    }

    @Override
    public Bytes field(long rank) {
        return present().field(Objects.checkIndex(rank, size()));
    }

    @Override
    public void visit(long rank, boolean descending, BiPredicate<Bytes, Bytes> visitor) {
        if (stored() != null) {
            present().visit(rank, descending, visitor);
        }
    }

    @Override
    public void visitFrom(Bytes from, BiPredicate<Bytes, Bytes> visitor) {
        if (stored() != null) {
            present().visitFrom(from, visitor);
        }
    }

    static void recordWrite(OpenKey key, Bytes tag, Bytes field, int offset, Bytes bytes) {
        key.record(JournalCommand.MODULEVALUE_SETRANGE)
                .add(tag)
                .add(field)
                .add(offset)
                .add(bytes);
    }

    private ModuleValue tagged() {
        if (tag.isEmpty() && isEmpty()) {
            throw new IllegalStateException("A new module value needs a tag");
        }
        ModuleValue map = writable();
        if (map.isEmpty()) {
            map.setTag(tag);
        }
        return map;
    }
}
