package io.mortise.core;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.command.Call;
import io.mortise.api.host.StartupException;
import io.mortise.api.keyspace.Key;
import io.mortise.api.keyspace.Keyspace;
import io.mortise.api.snapshot.KeyVisitor;
import io.mortise.api.snapshot.Snapshot;
import io.mortise.api.value.Expiry;
import io.mortise.api.value.SetValue;
import io.mortise.api.value.StringValue;
import io.mortise.api.value.ValueType;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.TreeSet;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class SnapshotTest {

    private static final int KEYS = 3000;

    private final SplittableRandom random = new SplittableRandom(1);
    private Rig rig;

    @BeforeEach
    void fill() throws StartupException {
        rig = new Rig();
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
        rig.apply(call -> begun.set(call.server().snapshots().begin()));
        return begun.get();
    }

    private Map<String, String> contents() {
        Map<String, String> contents = new HashMap<>();
        rig.apply(call -> {
            try {
                call.server().snapshots().visitAll(collectInto(contents));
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
