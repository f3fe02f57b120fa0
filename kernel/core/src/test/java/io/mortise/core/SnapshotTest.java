package io.mortise.core;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.command.Call;
import io.mortise.api.host.StartupException;
import io.mortise.api.keyspace.Key;
import io.mortise.api.keyspace.Keyspace;
import io.mortise.api.value.Expiry;
import io.mortise.api.value.SetValue;
import io.mortise.api.value.StringValue;
import io.mortise.api.value.ValueType;
import io.mortise.spi.SystemServer;
import io.mortise.spi.snapshot.KeyVisitor;
import io.mortise.spi.snapshot.Snapshot;
import io.mortise.spi.storage.Storage;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.TreeSet;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SnapshotTest {

    private static final int KEYS = 3000;

    private final SplittableRandom random = new SplittableRandom(1);
    private final TestEngine engine = new TestEngine();
    private Rig rig;

    @BeforeEach
    void fill() throws StartupException {
        rig = new Rig();
        rig.engines.add(engine);
        rig.apply(call -> IntStream.range(0, 3)
                .forEach(database -> SystemServer.of(call).storage().open(database, engine, null)));
        for (int change = 0; change < 3 * KEYS; change++) {
            rig.apply(this::changeAKey);
        }
    }

    @AfterEach
    void stop() {
        rig.close();
    }

    @Test
    void holdsEachKeyOnceAsItWasWhateverIsWrittenMeanwhile() throws IOException {
        for (int round = 0; round < 4; round++) {
            Map<String, String> expected = contents();
            Map<String, String> seen = new HashMap<>();
            KeyVisitor collect = collectInto(seen);
            boolean whole = begin().walk((database, name, type, value, expiresAt) -> {
                rig.apply(this::changeAKey);
                if (seen.size() % 1000 == 500) {
                    rig.apply(call -> call.keyspace(0).swapWith(call.keyspace(1)));
                    rig.apply(call -> call.keyspace(2).clear());
                }
                collect.visit(database, name, type, value, expiresAt);
            });
            assertThat(whole).isTrue();
            assertThat(seen).hasSizeGreaterThan(1000).isEqualTo(expected);
        }
    }

    @Test
    void oneThatFailsLeavesNoTraceForTheNext() throws IOException {
        Snapshot failing = begin();
        assertThat(begin()).isNull();
        for (int change = 0; change < KEYS; change++) {
            rig.apply(this::changeAKey);
        }
        assertThatThrownBy(() -> failing.walk((database, name, type, value, expiresAt) -> {
                    throw new IOException("disk full");
                }))
                .hasMessage("disk full");

        Map<String, String> seen = new HashMap<>();
        begin().walk(collectInto(seen));
        assertThat(seen).isEqualTo(contents());
    }

    @ParameterizedTest
    @ValueSource(ints = {1, Integer.MAX_VALUE})
    void oneWhoseEngineFailsIsReleasedAndItsMarksDoNoHarm(int failures) throws IOException {
        Snapshot failing = begin();
        for (int change = 0; change < KEYS; change++) {
            rig.apply(this::changeAKey);
        }
        int stores = engine.openStores.get();
        rig.apply(call -> call.keyspace(2).clear());
        failEngine(failures);
        assertThatThrownBy(() -> failing.walk((database, name, type, value, expiresAt) -> {}))
                .isInstanceOf(IOException.class)
                .hasRootCauseMessage("for a test");
        failEngine(0);

        assertThat(engine.openStores).hasValue(stores);
        assertWholeDespiteWrites();
        assertWholeDespiteWrites();
    }

    @Test
    void aStoreIsKeptWithoutTheMarksOfOneThatFailed() {
        Snapshot failing = begin();
        for (int change = 0; change < KEYS; change++) {
            rig.apply(this::changeAKey);
        }
        failEngine(Integer.MAX_VALUE);
        assertThatThrownBy(() -> failing.walk((database, name, type, value, expiresAt) -> {}))
                .isInstanceOf(IOException.class);
        failEngine(0);
        Map<String, String> expected = contents();

        rig.apply(call -> {
            Storage storage = SystemServer.of(call).storage();
            IntStream.range(0, 3)
                    .forEach(database ->
                            assertDoesNotThrow(() -> storage.open(database, engine, storage.keep(database))));
        });

        Map<String, String> seen = new HashMap<>();
        assertDoesNotThrow(() -> begin().walk(collectInto(seen)));
        assertThat(seen).isEqualTo(expected);
    }

    @Test
    void oneThatCannotBeginDoesNotStandInTheWayOfTheNext() throws IOException {
        failEngine(1);
        assertThatThrownBy(this::begin).hasMessage("for a test");

        assertWholeDespiteWrites();
    }

    private void assertWholeDespiteWrites() throws IOException {
        Map<String, String> expected = contents();
        Map<String, String> seen = new HashMap<>();
        KeyVisitor collect = collectInto(seen);
        begin().walk((database, name, type, value, expiresAt) -> {
            rig.apply(this::changeAKey);
            collect.visit(database, name, type, value, expiresAt);
        });
        assertThat(seen).isEqualTo(expected);
    }

    /** Has this thread's next uses of the engine fail. */
    private void failEngine(int times) {
        Thread walker = Thread.currentThread();
        AtomicInteger left = new AtomicInteger(times);
        engine.onUse = () -> {
            if (Thread.currentThread().equals(walker) && left.getAndDecrement() > 0) {
                throw new InternalError("for a test");
            }
        };
    }

    private void changeAKey(Call call) {
        Keyspace keyspace = call.keyspace(random.nextInt(3));
        Key key = call.key(Bytes.of(random.nextInt(KEYS)));
        Key other = call.key(Bytes.of(KEYS + random.nextInt(100)));
        int choice = random.nextInt(10);
        if (choice == 0) {
            keyspace.delete(key);
        } else if (choice == 1 && keyspace.exists(key)) {
            keyspace.move(key, call.keyspace(random.nextInt(3)), other);
        } else if (choice == 2 && keyspace.exists(key)) {
            keyspace.expireAt(key, 4_000_000_000_000L + random.nextInt(1000));
        } else if (choice < 6 && keyspace.type(key) != ValueType.STRING) {
            SetValue set = keyspace.members(key);
            random.ints(choice == 3 ? 200 : 2).forEach(member -> set.add(Bytes.of("m" + member)));
        } else {
            keyspace.set(key, Bytes.of(random.nextLong()), Expiry.NEVER);
        }
    }

    private Snapshot begin() {
        AtomicReference<Snapshot> begun = new AtomicReference<>();
        rig.apply(call -> begun.set(SystemServer.of(call).snapshots().begin()));
        return begun.get();
    }

    private Map<String, String> contents() {
        Map<String, String> contents = new HashMap<>();
        rig.apply(call -> {
            try {
                SystemServer.of(call).snapshots().visitAll(collectInto(contents));
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        });
        return contents;
    }

    private static KeyVisitor collectInto(Map<String, String> contents) {
        return (database, name, type, value, expiresAt) -> {
            Set<String> parts = new TreeSet<>();
            if (value instanceof SetValue set) {
                set.forEach(member -> parts.add(member.toString()));
            } else {
                parts.add(((StringValue) value).bytes().toString());
            }
            assertThat(contents.put(database + "/" + name, type + " " + expiresAt + " " + parts))
                    .isNull();
        };
    }
}
