package net.openhft.chronicle.values;

import net.openhft.chronicle.bytes.BytesStore;
import net.openhft.chronicle.hash.VanillaGlobalMutableState;

/**
 * Stands in for Chronicle Values, which calls javac at run time to implement interfaces over native memory. A map needs
 * one such class, so it is written out here.
 */
public final class Values {

    private Values() {}

    public static boolean isValueInterfaceOrImplClass(Class<?> type) {
        return VanillaGlobalMutableState.class.isAssignableFrom(type);
    }

    public static Class<?> nativeClassFor(Class<?> type) {
        return newNativeReference(type).getClass();
    }

    public static <T> T newNativeReference(Class<T> type) {
        return type.cast(new MapState());
    }

    /**
     * The counters that follow a map's header.
     *
     * <pre>
     * | extra bulks (8) | first free tier (8) | extra tiers (8) | offset of segment headers (8) | size (8) |
     * </pre>
     */
    @SuppressWarnings("NullAway.Init") // Chronicle gives it its bytes before any other call.
    private static final class MapState implements VanillaGlobalMutableState {

        private BytesStore<?, ?> bytes;
        private long offset;

        @Override
        @SuppressWarnings("rawtypes") // As the interface has it.
        public void bytesStore(BytesStore bytes, long offset, long length) {
            this.bytes = bytes;
            this.offset = offset;
        }

        @Override
        public BytesStore<?, ?> bytesStore() {
            return bytes;
        }

        @Override
        public long offset() {
            return offset;
        }

        @Override
        public long maxSize() {
            return 40;
        }

        @Override
        public int getAllocatedExtraTierBulks() {
            return (int) bytes.readLong(offset);
        }

        @Override
        public void setAllocatedExtraTierBulks(int bulks) {
            bytes.writeLong(offset, bulks);
        }

        @Override
        public long getFirstFreeTierIndex() {
            return bytes.readLong(offset + 8);
        }

        @Override
        public void setFirstFreeTierIndex(long index) {
            bytes.writeLong(offset + 8, index);
        }

        @Override
        public long getExtraTiersInUse() {
            return bytes.readLong(offset + 16);
        }

        @Override
        public void setExtraTiersInUse(long tiers) {
            bytes.writeLong(offset + 16, tiers);
        }

        @Override
        public long getSegmentHeadersOffset() {
            return bytes.readLong(offset + 24);
        }

        @Override
        public void setSegmentHeadersOffset(long headers) {
            bytes.writeLong(offset + 24, headers);
        }

        @Override
        public long getDataStoreSize() {
            return bytes.readLong(offset + 32);
        }

        @Override
        public void setDataStoreSize(long size) {
            bytes.writeLong(offset + 32, size);
        }

        @Override
        public long addDataStoreSize(long addition) {
            setDataStoreSize(getDataStoreSize() + addition);
            return getDataStoreSize();
        }
    }
}
