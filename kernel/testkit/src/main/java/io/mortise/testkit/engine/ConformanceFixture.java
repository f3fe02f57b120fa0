package io.mortise.testkit.engine;

import static java.util.Objects.requireNonNull;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.engine.Entry;
import io.mortise.api.engine.Hasher;
import io.mortise.api.engine.Partition;
import io.mortise.api.engine.StorageEngine;
import io.mortise.api.engine.Store;
import io.mortise.api.engine.StoreContext;
import io.mortise.api.keyspace.Key;
import io.mortise.api.value.Expiry;
import io.mortise.api.value.StringValue;
import io.mortise.api.value.ValueType;
import io.mortise.spi.io.Folders;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.ObjIntConsumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** The base of each part of the kit. Each test has an empty store with one partition, whose invariants are checked at the end. */
abstract class ConformanceFixture {

    /** The size by which a collection is past every default threshold of the compact forms. */
    static final int LARGE = 1500;

    private final EngineUnderTest subject;
    private final List<Store> opened = new ArrayList<>();
    private final AutoCommit autoCommit = new AutoCommit();
    private Hasher hasher;
    private Path folders;
    private int stores;
    StorageEngine engine;
    SeededRandom seeded;
    Store store;
    Partition partition;

    ConformanceFixture(EngineUnderTest subject) {
        this.subject = subject;
    }

    @BeforeEach
    final void openStore(SeededRandom givenRandom, @TempDir Path temporary) {
        folders = temporary;
        seeded = givenRandom;
        engine = subject.engine().get();
        useStore(seeded.hasher());
    }

    @AfterEach
    final void closeStores() {
        try {
            checkInvariants();
        } finally {
            opened.forEach(Store::close);
        }
    }

    /** Goes on with a new store, under another hash function. */
    final void useStore(Hasher newHasher) {
        hasher = newHasher;
        store = open(1);
        partition = store.partition(0);
    }

    final Store open(int partitions) {
        return open(partitions, folders.resolve("store-" + ++stores));
    }

    /** Goes on with the store, which must be the one opened last, as after a restart. */
    final void keepAndReopen() throws IOException {
        store.keep();
        opened.remove(store);
        store = open(1, folders.resolve("store-" + stores));
        partition = store.partition(0);
    }

    /** Goes on with a new store that starts from a checkpoint, as the kernel opens it. */
    final void restore(Path checkpoint) throws IOException {
        Path folder = Files.createDirectory(folders.resolve("store-" + ++stores));
        for (Path file : Folders.list(checkpoint)) {
            Folders.linkOrCopy(file, folder.resolve(checkpoint.relativize(file)));
        }
        store = open(1, folder);
        partition = store.partition(0);
    }

    private Store open(int partitions, Path folder) {
        Store another = autoCommit.wrap(engine.open(new StoreContext(partitions, hasher, folder)));
        opened.add(another);
        return another;
    }

    final void close(Store closing) {
        opened.remove(closing);
        closing.close();
    }

    final void checkInvariants() {
        autoCommit.commitAll();
        opened.forEach(each -> subject.invariantCheck().accept(AutoCommit.unwrap(each)));
    }

    final Key key(Bytes name) {
        return new Key(name, Math.floorMod(name.hashCode(), Key.SLOTS), hasher.hash(name));
    }

    final Key key(String name) {
        return key(Bytes.of(name));
    }

    /** A new handle on a key that must exist. */
    final Entry find(Key key) {
        return requireNonNull(partition.find(key), () -> "lost the key " + key.name());
    }

    /** Adds a key with a random value of that size, and returns its model. */
    final ValueModel<?> create(Key key, ValueType type, Elements elements, int size) {
        ValueModel<?> model = ValueModels.of(type, seeded, elements);
        model.growTo(size, partition.create(key, type).value());
        return model;
    }

    /** Adds the numbered keys, each holding its own name. */
    final List<Key> createStrings(String prefix, int count) {
        List<Key> keys = IntStream.range(0, count)
                .mapToObj(number -> key(prefix + number))
                .toList();
        keys.forEach(key -> partition.createString(key, key.name(), Expiry.NEVER));
        return keys;
    }

    /** Lets the engine reclaim what it can. */
    final void tidy() {
        for (int round = 0; round < 200; round++) {
            partition.tidy();
        }
    }

    /** Runs the check for every type, once with a size that is compact and once with one that is not. */
    static void forEachForm(ObjIntConsumer<ValueType> check) {
        for (ValueType type : ValueType.values()) {
            check.accept(type, 3);
            check.accept(type, LARGE);
        }
    }

    static CompletableFuture<Void> inThread(Runnable task) {
        return CompletableFuture.runAsync(task, work -> new Thread(work).start());
    }

    static Bytes string(Entry entry) {
        return ((StringValue) entry.value()).bytes();
    }
}
