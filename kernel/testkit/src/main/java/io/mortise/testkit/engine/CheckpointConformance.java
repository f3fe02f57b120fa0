package io.mortise.testkit.engine;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.engine.FrozenValue;
import io.mortise.api.keyspace.Key;
import io.mortise.api.value.Expiry;
import io.mortise.api.value.ValueType;
import io.mortise.spi.io.Folders;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Making a checkpoint of a store, and opening a store from it. */
abstract class CheckpointConformance extends ConformanceFixture {

    private static final long TIME = 1_800_000_000_000L;

    CheckpointConformance(EngineUnderTest subject) {
        super(subject);
    }

    @Test
    void aCheckpointHoldsTheStoreAsItWasAndCanBeRestoredManyTimes(@TempDir Path folder) throws IOException {
        Path checkpoint = folder.resolve("checkpoint");
        List<Key> strings = createStrings("key", 2000);
        if (!engine.hasCheckpoints()) {
            assertThrows(IOException.class, () -> store.checkpoint(checkpoint).join());
            return;
        }
        Map<Key, ValueModel<?>> models = new HashMap<>();
        forEachForm((type, size) -> {
            Key key = key(type + ":" + size);
            models.put(key, create(key, type, Elements.ANY, size));
        });
        find(strings.get(0)).setExpiresAt(TIME);

        CompletableFuture<Void> written = store.checkpoint(checkpoint);
        changeEverything(models.keySet(), strings);
        close(store);
        written.join();

        Map<Path, Bytes> files = contents(checkpoint);
        for (int restore = 0; restore < 2; restore++) {
            restore(checkpoint);
            assertEquals(models.size() + strings.size(), partition.size());
            assertEquals(1, partition.expiringSize());
            assertEquals(TIME, find(strings.get(0)).expiresAt());
            strings.forEach(key -> assertEquals(key.name(), string(find(key))));
            models.forEach((key, model) -> model.verify(find(key).value()));
            changeEverything(models.keySet(), strings);
            keepAndReopen();
            assertEquals(files, contents(checkpoint));
        }
    }

    @Test
    void deletedDataIsReclaimedAfterARestore(@TempDir Path folder) throws IOException {
        createStrings("small", 1);
        if (!engine.hasCheckpoints()) {
            assertFalse(store.isCheckpointStale());
            return;
        }
        create(key("deleted"), ValueType.HASH, Elements.ANY, LARGE);
        create(key("frozen"), ValueType.LIST, Elements.ANY, LARGE);
        store.flush();
        long full = store.bytesUsed();
        try (FrozenValue frozen = find(key("frozen")).freeze()) {
            find(key("frozen")).delete();
            find(key("deleted")).delete();
            store.checkpoint(folder.resolve("checkpoint")).join();
            assertEquals(LARGE, frozen.value().size());
        }

        restore(folder.resolve("checkpoint"));
        tidy();

        assertEquals(0, store.unreclaimed());
        assertTrue(store.bytesUsed() < full / 50, () -> store.bytesUsed() + " bytes are left of " + full);
    }

    private void changeEverything(Set<Key> collections, List<Key> strings) {
        collections.forEach(key -> find(key).delete());
        strings.forEach(key -> find(key).setString(Bytes.of("later"), Expiry.NEVER));
        createStrings("later", 5000);
        tidy();
    }

    private static Map<Path, Bytes> contents(Path folder) throws IOException {
        Map<Path, Bytes> contents = new HashMap<>();
        for (Path file : Folders.list(folder)) {
            contents.put(file, Bytes.wrap(Files.readAllBytes(file)));
        }
        return contents;
    }
}
