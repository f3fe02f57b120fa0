package io.mortise.engines.chronicle;

import net.openhft.chronicle.algo.hashing.LongHashFunction;
import net.openhft.chronicle.bytes.Bytes;
import net.openhft.chronicle.bytes.BytesStore;
import net.openhft.chronicle.bytes.RandomDataInput;
import net.openhft.chronicle.bytes.RandomDataOutput;
import net.openhft.chronicle.hash.AbstractData;
import net.openhft.chronicle.hash.Data;
import net.openhft.chronicle.hash.serialization.DataAccess;
import net.openhft.chronicle.hash.serialization.SizedReader;
import net.openhft.chronicle.wire.WireIn;
import net.openhft.chronicle.wire.WireOut;
import org.jspecify.annotations.Nullable;

/**
 * A map's key that brings its own hash, and so chooses its segment.
 *
 * @param key the eight bytes that are stored
 * @param hash not stored; Chronicle takes the segment from its lowest bits, and the slot from the next
 */
record PlacedKey(long key, long hash) {

    /** Reads and writes keys. A map's header stores the names of this class and of {@link PlacedKey}, so neither can be renamed. Each thread gets a copy. */
    static final class Access extends AbstractData<PlacedKey> implements DataAccess<PlacedKey>, SizedReader<PlacedKey> {

        private long key;
        private long hash;

        @Override
        public Data<PlacedKey> getData(PlacedKey placed) {
            key = placed.key;
            hash = placed.hash;
            return this;
        }

        @Override
        public long hash(LongHashFunction unused) {
            return hash;
        }

        @Override
        public boolean equivalent(RandomDataInput source, long offset) {
            return source.readLong(offset) == key;
        }

        @Override
        @SuppressWarnings("rawtypes") // As the interface has it.
        public void writeTo(RandomDataOutput target, long offset) {
            target.writeLong(offset, key);
        }

        @Override
        public PlacedKey read(Bytes<?> source, long size, @Nullable PlacedKey unused) {
            return new PlacedKey(source.readLong(), 0);
        }

        @Override
        public RandomDataInput bytes() {
            return BytesStore.wrap(new byte[Long.BYTES]).writeLong(0, key);
        }

        @Override
        public long offset() {
            return 0;
        }

        @Override
        public long size() {
            return Long.BYTES;
        }

        @Override
        public PlacedKey get() {
            return new PlacedKey(key, hash);
        }

        @Override
        public PlacedKey getUsing(@Nullable PlacedKey unused) {
            return get();
        }

        @Override
        public Access copy() {
            return new Access();
        }

        @Override
        public void uninit() {}

        @Override
        public void readMarshallable(WireIn header) {}

        @Override
        public void writeMarshallable(WireOut header) {}
    }
}
