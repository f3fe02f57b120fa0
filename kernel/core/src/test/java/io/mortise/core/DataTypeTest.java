package io.mortise.core;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.host.StartupException;
import io.mortise.api.keyspace.DataType;
import io.mortise.api.keyspace.Key;
import io.mortise.api.keyspace.Keyspace;
import io.mortise.api.value.Expiry;
import io.mortise.api.value.HashValue;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import org.junit.jupiter.api.Test;

class DataTypeTest {

    private static final DataType FIRST = new DataType("sample", 1);
    private static final DataType SECOND = new DataType("sample", 2);
    private static final Bytes WORD = Bytes.of("word");

    @Test
    void aStringHidesItsTagAndOnlyAChangeCreatesIt() throws StartupException {
        withKey((keyspace, key) -> {
            assertThat(FIRST.string(keyspace, key).size()).isZero();
            assertThat(FIRST.storedVersion(keyspace, key)).isEqualTo(DataType.ABSENT);

            FIRST.string(keyspace, key).write(0, WORD);

            assertThat(FIRST.string(keyspace, key).bytes()).isEqualTo(WORD);
            assertThat(keyspace.get(key)).isEqualTo(Bytes.of("\0MTsample\0\1word"));
        });
    }

    @Test
    void anotherTypeOrVersionIsRefused() throws StartupException {
        withKey((keyspace, key) -> {
            FIRST.string(keyspace, key).write(0, WORD);
            assertThat(SECOND.storedVersion(keyspace, key)).isEqualTo(1);
            assertThatThrownBy(() -> SECOND.string(keyspace, key)).hasMessageContaining("holds version 1");
            assertThatThrownBy(() -> new DataType("samp", 1).string(keyspace, key))
                    .hasMessageStartingWith("WRONGTYPE");
            assertThatThrownBy(() -> FIRST.hash(keyspace, key)).hasMessageStartingWith("WRONGTYPE");

            keyspace.set(key, Bytes.EMPTY, Expiry.NEVER);
            assertThatThrownBy(() -> FIRST.string(keyspace, key)).hasMessageStartingWith("WRONGTYPE");
        });
    }

    @Test
    void aHashHidesItsTagWhichGoesWithTheLastField() throws StartupException {
        withKey((keyspace, key) -> {
            FIRST.hash(keyspace, key).put(WORD, WORD, Expiry.NEVER);
            HashValue hash = FIRST.hash(keyspace, key);
            List<Bytes> fields = new ArrayList<>();
            hash.forEach((field, value) -> fields.add(field.copy()));
            assertThat(fields).containsExactly(WORD);
            assertThat(hash.size()).isOne();
            assertThatThrownBy(() -> hash.put(Bytes.of("\0MT"), WORD, Expiry.NEVER))
                    .hasMessageContaining("reserved");

            hash.remove(WORD);

            assertThat(keyspace.hash(key).size()).isZero();
        });
    }

    private static void withKey(BiConsumer<Keyspace, Key> test) throws StartupException {
        try (Rig rig = new Rig()) {
            rig.apply(call -> test.accept(call.keyspace(), call.key(Bytes.of("key"))));
        }
    }
}
