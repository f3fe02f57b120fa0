package io.mortise.engines.paged;

import static java.util.Objects.requireNonNull;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.engine.Entry;
import io.mortise.api.engine.Partition;
import io.mortise.api.engine.Store;
import io.mortise.api.engine.StoreContext;
import io.mortise.api.keyspace.Key;
import io.mortise.api.value.Expiry;
import io.mortise.api.value.StringValue;
import io.mortise.testkit.engine.SeededRandom;
import io.mortise.testkit.engine.SeededRandomExtension;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

/** A store with one partition, which is audited after each test. */
@ExtendWith(SeededRandomExtension.class)
abstract class StoreFixture {

    final MemoryEngine engine;
    SeededRandom seeded;
    Path folder;
    Store store;
    Partition partition;

    StoreFixture(MemoryEngine engine) {
        this.engine = engine;
    }

    @BeforeEach
    final void openStore(SeededRandom given, @TempDir Path temporary) {
        seeded = given;
        folder = temporary.resolve("store");
        open();
    }

    @AfterEach
    final void auditStore() {
        engine.audit(store);
    }

    final void open() {
        store = engine.open(new StoreContext(1, seeded.collidingHasher(), folder));
        partition = store.partition(0);
    }

    final Key key(String name) {
        return new Key(Bytes.of(name), 0, seeded.collidingHasher().hash(Bytes.of(name)));
    }

    final Entry find(String name) {
        return requireNonNull(partition.find(key(name)), name);
    }

    final Entry set(String name, Bytes value) {
        Entry entry = partition.createString(key(name), value, Expiry.NEVER);
        entry.commit();
        return entry;
    }

    final Bytes get(String name) {
        return ((StringValue) find(name).value()).bytes();
    }

    final void finishChores() {
        while (store.hasChores(0, 0)) {
            partition.tidy();
        }
    }
}
