package io.mortise.engines.paged;

import static org.assertj.core.api.Assertions.assertThat;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.engine.Store;
import io.mortise.api.engine.StoreContext;
import io.mortise.api.value.Expiry;
import io.mortise.api.value.StringValue;
import java.io.IOException;
import org.junit.jupiter.api.Test;

/** The zeros of a long string take no records, however it came to be, and count as used wherever it goes. */
class SparseStringTest extends StoreFixture {

    private static final int LENGTH = 1 << 20;
    private static final int LITTLE = 2000;

    SparseStringTest() {
        super(new MemoryEngine(MemoryEngine.TINY, 1 << 20));
    }

    @Test
    void aStringThatIsSetWholeIsAsSparseAsOneThatGrew() {
        set("key", bitmap());

        assertThat(get("key")).isEqualTo(bitmap());
        assertThat(engine.records(folder).bytesUsed()).isLessThan(LITTLE);
        assertThat(store.bytesUsed()).isBetween((long) LENGTH, (long) LENGTH + LITTLE);
        assertThat(find("key").bytesUsed()).isBetween((long) LENGTH, (long) LENGTH + LITTLE);
    }

    @Test
    void zerosOverOtherBytesGiveTheirRecordsBack() {
        set("key", seeded.bytes(LENGTH));

        ((StringValue) find("key").value()).write(0, bitmap());
        finishChores();

        assertThat(get("key")).isEqualTo(bitmap());
        assertThat(store.bytesUsed()).isBetween((long) LENGTH, (long) LENGTH + LITTLE);
    }

    @Test
    void theCountOutlastsARestartAndEndsWithTheValue() throws IOException {
        set("key", Bytes.wrap(new byte[LENGTH]));
        store.keep();
        open();
        assertThat(store.bytesUsed()).isGreaterThan(LENGTH);

        find("key").setString(Bytes.EMPTY, Expiry.NEVER);

        assertThat(store.bytesUsed()).isLessThan(LITTLE);
    }

    @Test
    void theCountMovesWithTheValue() {
        try (Store other = engine.open(new StoreContext(1, seeded.collidingHasher(), folder.resolveSibling("other")))) {
            other.partition(0).adopt(key("key"), set("key", bitmap())).commit();

            assertThat(store.bytesUsed()).isLessThan(LITTLE);
            assertThat(other.bytesUsed()).isGreaterThan(LENGTH);
            engine.audit(other);
        }
    }

    private static Bytes bitmap() {
        byte[] bytes = new byte[LENGTH];
        bytes[LENGTH / 2 + 1] = 1;
        return Bytes.wrap(bytes);
    }
}
