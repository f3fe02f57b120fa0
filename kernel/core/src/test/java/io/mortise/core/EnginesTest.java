package io.mortise.core;

import static io.mortise.core.Rig.write;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.mortise.api.Report;
import io.mortise.api.bytes.Bytes;
import io.mortise.api.command.Call;
import io.mortise.api.command.Command;
import io.mortise.api.command.Flag;
import io.mortise.api.command.Scope;
import io.mortise.api.host.StartupException;
import io.mortise.api.keyspace.Key;
import io.mortise.api.setting.Settings;
import io.mortise.api.value.Expiry;
import io.mortise.spi.SystemServer;
import io.mortise.spi.session.SystemSession;
import io.mortise.spi.session.Worker;
import io.mortise.spi.snapshot.Snapshot;
import io.mortise.spi.storage.NamedState;
import io.mortise.storage.StorageExtension;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Databases on different engines, and moves between them. The paged engines' part is tested end to end. */
class EnginesTest {

    private final TestEngine slow = new TestEngine();
    private Rig rig;

    @TempDir
    Path folder;

    @BeforeEach
    void start() throws StartupException {
        Command put = write("put").flags(Flag.WRITE, Flag.DENY_OOM).handler(call -> {
            call.keyspace().set(call.key(1), call.bytes(1), Expiry.NEVER);
            call.reply().ok();
        });
        Command drop = write("drop")
                .handler(call -> call.reply().integer(call.keyspace().delete(call.key(1)) ? 1 : 0));
        List<String> flags = List.of("--dir", folder.toString(), "--storage-engine-db", "0", "slow");
        rig = new Rig(
                new StorageExtension(),
                List.of(slow),
                flags,
                put,
                drop,
                write("hop").scope(Scope.SELECTION).handler(call -> {
                    SystemSession.of(call).select(1);
                    call.reply().ok();
                }));
    }

    @AfterEach
    void stop() {
        slow.onUse = () -> {};
        rig.close();
        assertThat(slow.openStores).hasValue(0);
    }

    @Test
    void aClientThatWaitsForTheDiskDoesNotHoldUpItsNeighbourOnTheHeap() {
        Rig.Client onDisk = rig.connect();
        Rig.Client onHeap = onDisk.neighbour();
        assertThat(onHeap.call("hop a")).isEqualTo("+OK");
        CompletableFuture<Void> disk = new CompletableFuture<>();
        slow.onUse = disk::join;
        onDisk.send("put a");
        assertThat(onHeap.call("put a")).isEqualTo("+OK");
        assertThat(onDisk.isSilent()).isTrue();
        disk.complete(null);
        assertThat(onDisk.read()).isEqualTo("+OK");
    }

    @Test
    void aFullStoreRefusesNewDataAndAllowsDeletes() {
        Rig.Client client = rig.connect();
        client.call("put a");
        rig.apply(call -> call.keyspace(1).set(key(call, "b"), Bytes.EMPTY, Expiry.NEVER));
        slow.full = true;
        assertThat(client.call("put b")).startsWith("-OOM").contains("database 0");
        assertThat(client.call("drop a")).isEqualTo(":1");
        assertThatThrownBy(() ->
                        rig.apply(call -> call.keyspace(1).move(key(call, "b"), call.keyspace(0), key(call, "b"))))
                .hasMessageStartingWith("OOM");
        client.call("hop a");
        assertThat(client.call("drop b")).isEqualTo(":1");
        assertThat(client.call("put b")).isEqualTo("+OK");
    }

    @Test
    void aSwapBetweenEnginesIsRefusedButIsReplayed() {
        fill(0, 1000);
        assertThatThrownBy(() -> rig.apply(call -> call.keyspace(0).swapWith(call.keyspace(1))))
                .hasMessageContaining("0 is on slow, and 1 on heap");
        try (Worker replay = rig.server.worker(Worker.Purpose.REPLAY)) {
            replay.apply(call -> call.keyspace(0).swapWith(call.keyspace(1)));
        }
        assertThat(afterTheMove())
                .containsEntry("storage_move_last_status", "ok")
                .hasEntrySatisfying(
                        "storage_engine_heap", text -> assertThat(text).startsWith("databases=3,keys=1000,"));
        assertThat(rig.server.storage().engine(0)).isSameAs(slow);
    }

    @Test
    void anEngineCanBeRetiredOnlyOnceItHoldsNoDatabase() {
        assertThat(rig.engines.retire(List.of(slow))).isFalse();
        assertThat(set("storage-engine-db", "")).isNull();
        afterTheMove();
        assertThat(rig.engines.retire(List.of(slow))).isTrue();
        assertThat(set("storage-engine", "slow").reason()).contains("unknown storage engine 'slow'");
    }

    @ParameterizedTest
    @ValueSource(strings = {"4 heap", "1", "one heap", "1 steam", "-1 heap"})
    void aBadChoiceForADatabaseIsRefused(String value) {
        assertThat(set("storage-engine-db", value)).isNotNull();
        assertThat(rig.server.settings().find("storage-engine-db").text()).isEqualTo("0 slow");
    }

    @Test
    void aMoveThatFailsLeavesEverythingWhereItWas() {
        fill(1, 2000);
        fill(2, 2000);
        AtomicInteger uses = new AtomicInteger();
        slow.onUse = () -> {
            if (Thread.currentThread().getName().equals("mortise-mover") && uses.incrementAndGet() > 7000) {
                throw new IllegalStateException("the disk broke");
            }
        };
        set("storage-engine", "slow");
        assertThat(afterTheMove())
                .containsEntry("storage_engine", "heap")
                .containsEntry("storage_move_last_status", "err")
                .containsEntry("storage_move_last_error", "the disk broke")
                .hasEntrySatisfying(
                        "storage_engine_heap", text -> assertThat(text).startsWith("databases=3,keys=4000,"));
        assertThat(rig.server.settings().find("storage-engine").text()).isEqualTo("heap");
        assertThat(slow.openStores).hasValue(1);
    }

    @Test
    void aFailureOfTheNewStoreIsKeptFromTheClientWhoseWriteMetIt() {
        fill(1, 20_000);
        Thread client = Thread.currentThread();
        AtomicBoolean met = new AtomicBoolean();
        slow.onUse = () -> {
            if (Thread.currentThread().equals(client) && !met.getAndSet(true)) {
                throw new IllegalStateException("the disk broke");
            }
            LockSupport.parkNanos(met.get() ? 0 : 100_000);
        };
        set("storage-engine", "slow");
        while (!met.get()) {
            rig.apply(call -> call.keyspace(1).set(key(call, "more"), Bytes.EMPTY, Expiry.NEVER));
        }
        assertThat(afterTheMove()).containsEntry("storage_move_last_status", "err");
        rig.apply(call -> assertThat(call.keyspace(1).size()).isEqualTo(20_001));
    }

    @Test
    void aSnapshotIsUndisturbedByAWholeMoveWithinIt() throws IOException {
        fill(1, 2000);
        AtomicReference<Snapshot> snapshot = new AtomicReference<>();
        rig.apply(call -> snapshot.set(SystemServer.of(call).snapshots().begin()));
        List<String> seen = new ArrayList<>();
        snapshot.get().walk((database, name, type, value, expiresAt) -> {
            seen.add(name.toString());
            if (seen.size() == 100) {
                set("storage-engine", "slow");
                fill(1, 3000);
                assertThat(afterTheMove()).containsEntry("storage_engine", "slow");
                rig.apply(call -> call.keyspace(1).clear());
            }
        });
        assertThat(seen).hasSize(2000).doesNotHaveDuplicates();
    }

    @Test
    void keysAndFunctionLibrariesOutlastACleanRestart() throws StartupException {
        Map<String, Bytes> libraries = Map.of("tools", Bytes.of("#!lua name=tools\n"));
        fill(0, 10);
        rig.apply(call ->
                SystemServer.of(call).state(NamedState.FUNCTION_LIBRARIES).replaceAll(libraries));
        rig.close();
        start();
        assertThat(rig.server.state(NamedState.FUNCTION_LIBRARIES).all()).isEqualTo(libraries);
        assertThat(rig.connect().call("drop key7")).isEqualTo(":1");
    }

    @Test
    void aDamagedStampIsNotTrustedButSetAside() throws IOException, StartupException {
        fill(0, 10);
        rig.close();
        Path stamp = folder.resolve("mortise-stores/stamp");
        Path store = Files.createDirectory(stamp.resolveSibling("slow-0123456789abcdef"));
        Files.writeString(stamp, Files.readString(stamp).replace("saved=false", "saved=true"));
        start();
        assertThat(rig.connect().call("drop key7")).isEqualTo(":0");
        assertThat(store).doesNotExist();
        assertThat(store.getParent()).isDirectoryContaining("glob:**/set-aside.*");
    }

    private void fill(int database, int keys) {
        rig.apply(call -> {
            for (int number = 0; number < keys; number++) {
                call.keyspace(database).set(key(call, "key" + number), Bytes.of(number), Expiry.NEVER);
            }
        });
    }

    private static Key key(Call call, String name) {
        return call.key(Bytes.of(name));
    }

    private Settings.Refusal set(String name, String value) {
        AtomicReference<Settings.Refusal> refusal = new AtomicReference<>();
        Settings settings = rig.server.settings();
        rig.apply(call -> refusal.set(settings.change(Map.of(settings.find(name), value))));
        return refusal.get();
    }

    /** The fields of {@code INFO storage}, once no move is under way. */
    private Map<String, String> afterTheMove() {
        Map<String, String> fields = new HashMap<>();
        Report report = new Report() {
            @Override
            public boolean wants(String section) {
                return section.equals("storage");
            }

            @Override
            public void add(String section, String field, Object value) {
                fields.put(field, value.toString());
            }
        };
        do {
            LockSupport.parkNanos(1_000_000);
            fields.clear();
            rig.apply(call -> SystemServer.of(call).report(report));
        } while (fields.get("storage_move_in_progress").equals("1"));
        return fields;
    }
}
