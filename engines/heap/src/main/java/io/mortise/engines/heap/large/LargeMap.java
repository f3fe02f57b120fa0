package io.mortise.engines.heap.large;

import static java.util.Objects.requireNonNull;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.engine.FrozenValue;
import io.mortise.api.value.ModuleValue;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiPredicate;
import org.jspecify.annotations.Nullable;

/** A module value as a {@link CopyOnWriteTree} of {@link MapField}s. A frozen view is another instance with the same tree. */
public final class LargeMap implements ModuleValue, LargeValue {

    /** This object with an empty tree. */
    private static final int OVERHEAD = 264;

    private final Generations generations;
    private final CopyOnWriteTree<Bytes, MapField> fields;
    private Bytes tag = Bytes.EMPTY;
    private long bytesUsed = OVERHEAD;

    private FieldCache cache = new FieldCache(0);

    public LargeMap() {
        generations = new Generations();
        fields = CopyOnWriteTree.ofBytes(generations);
    }

    private LargeMap(LargeMap original) {
        generations = original.generations;
        fields = original.fields.fork();
        tag = original.tag;
    }

    @Override
    public Bytes tag() {
        return tag;
    }

    @Override
    public void setTag(Bytes newTag) {
        tag = newTag.copy();
    }

    @Override
    public long size() {
        return fields.size();
    }

    @Override
    public @Nullable Bytes get(Bytes field) {
        MapField found = find(field);
        return found == null ? null : found.value();
    }

    @Override
    public int length(Bytes field) {
        MapField found = find(field);
        return found == null ? ABSENT : found.length();
    }

    @Override
    public Bytes read(Bytes field, int offset, int length) {
        return requireNonNull(find(field)).read(offset, length);
    }

    @Override
    public void prefetch(List<Bytes> wanted) {
        cache.prefetch(wanted);
    }

    @Override
    public boolean put(Bytes field, Bytes value) {
        MapField old = find(field);
        if (old != null && old.length() == value.length() && !generations.isShared(old.generation)) {
            old.write(0, value);
        } else {
            MapField fresh = new MapField(old == null ? field.copy() : old.field, generations.current());
            fresh.write(0, value);
            replace(old, fresh);
        }
        return old == null;
    }

    @Override
    public void write(Bytes field, int offset, Bytes bytes) {
        MapField old = find(field);
        if (old != null && !generations.isShared(old.generation)) {
            int growth = offset + bytes.length() - old.length();
            old.write(offset, bytes);
            if (growth > 0) {
                bytesUsed += growth;
                cache.remove(old);
                cache.put(old);
            }
        } else {
            MapField fresh =
                    old == null ? new MapField(field.copy(), generations.current()) : old.fork(generations.current());
            fresh.write(offset, bytes);
            replace(old, fresh);
        }
    }

    @Override
    public boolean hasBits(Bytes field, long[] bits) {
        return requireNonNull(find(field)).hasBits(bits);
    }

    @Override
    public void setBits(Bytes field, long[] bits) {
        MapField found = requireNonNull(find(field));
        if (generations.isShared(found.generation)) {
            ModuleValue.super.setBits(field, bits);
        } else {
            found.setBits(bits);
        }
    }

    @Override
    public boolean remove(Bytes field) {
        MapField old = find(field);
        if (old != null) {
            cache.remove(old);
            fields.remove(field);
            resizeCache();
            bytesUsed -= old.bytesUsed();
        }
        return old != null;
    }

    @Override
    public void removeRange(long rank, long count) {
        for (long removed = 0; removed < count; removed++) {
            remove(field(rank));
        }
    }

    @Override
    public long countBelow(Bytes field) {
        return fields.countBelow(field);
    }

    @Override
    public Bytes field(long rank) {
        return fields.keyAt(rank);
    }

    @Override
    public void visit(long rank, boolean descending, BiPredicate<Bytes, Bytes> visitor) {
        if (rank >= 0 && rank < size()) {
            fields.visit(field(rank), descending, next -> visitor.test(next.field, next.value()));
        }
    }

    @Override
    public void visitFrom(Bytes from, BiPredicate<Bytes, Bytes> visitor) {
        fields.visit(from, false, next -> visitor.test(next.field, next.value()));
    }

    @Override
    public FrozenValue freeze() {
        return generations.freeze(new LargeMap(this));
    }

    @Override
    public long bytesUsed() {
        return bytesUsed;
    }

    @Override
    public void checkInvariants() {
        List<MapField> all = new ArrayList<>();
        fields.visit(Bytes.EMPTY, false, all::add);
        InvariantChecks.require(all.size() == size(), "the tree counts its fields");
        InvariantChecks.require(
                all.stream().allMatch(each -> each.equals(find(each.field))), "the cache is up to date");
        InvariantChecks.require(
                OVERHEAD + all.stream().mapToLong(MapField::bytesUsed).sum() == bytesUsed, "the map counts its bytes");
    }

    private void replace(@Nullable MapField old, MapField fresh) {
        if (old != null) {
            cache.remove(old);
        }
        cache.put(fresh);
        fields.put(fresh.field, fresh);
        resizeCache();
        bytesUsed += fresh.bytesUsed() - (old == null ? 0 : old.bytesUsed());
    }

    private @Nullable MapField find(Bytes field) {
        MapField cached = cache.get(field);
        return cached != null ? cached : fields.get(field);
    }

    private void resizeCache() {
        if (!cache.suits(size())) {
            cache = new FieldCache(size());
            fields.visit(Bytes.EMPTY, false, next -> {
                cache.put(next);
                return true;
            });
        }
    }
}
