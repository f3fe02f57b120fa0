package io.mortise.storage;

import static org.assertj.core.api.Assertions.assertThat;

import io.mortise.api.engine.Store;
import io.mortise.spi.storage.StoreMigration;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Proxy;
import org.junit.jupiter.api.Test;

final class MirroredStoreTest {

    /** {@code INFO} holds only one partition's lock, and the heap engine's total reads every partition. */
    @Test
    void measuringOnePartitionDoesNotMeasureTheWholeSource() {
        Store source = stub(Store.class, (proxy, method, arguments) -> {
            assertThat(arguments).as("the partition").isNotNull();
            return 100L + (Integer) arguments[0];
        });
        Store mirrored = new MirroredStore(new Mirror(stub(StoreMigration.class, (proxy, method, none) -> source)));

        assertThat(mirrored.bytesUsed(0)).isEqualTo(100);
        assertThat(mirrored.bytesUsed(3)).isEqualTo(103);
    }

    private static <T> T stub(Class<T> type, InvocationHandler handler) {
        return type.cast(Proxy.newProxyInstance(type.getClassLoader(), new Class<?>[] {type}, handler));
    }
}
