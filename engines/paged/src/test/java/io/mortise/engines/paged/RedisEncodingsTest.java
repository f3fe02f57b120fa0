package io.mortise.engines.paged;

import static org.junit.jupiter.api.Assertions.assertEquals;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.engine.Entry;
import io.mortise.api.setting.Format;
import io.mortise.api.setting.Setting;
import io.mortise.api.value.Expiry;
import io.mortise.api.value.HashValue;
import io.mortise.api.value.SetValue;
import io.mortise.api.value.SortedSetValue;
import io.mortise.api.value.StreamId;
import io.mortise.api.value.StreamValue;
import io.mortise.api.value.Value;
import io.mortise.api.value.ValueType;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Encodings and stream blocks, which follow Redis under its default settings. */
class RedisEncodingsTest extends StoreFixture {

    RedisEncodingsTest() {
        super(new MemoryEngine());
    }

    @ParameterizedTest
    @CsvSource({
        "SET, '', 512, intset, hashtable",
        "SET, m, 128, listpack, hashtable",
        "HASH, m, 512, listpack, hashtable",
        "SORTED_SET, m, 128, listpack, skiplist"
    })
    void theEncodingChangesPastTheThreshold(ValueType type, String prefix, int most, String before, String after) {
        Entry entry = partition.create(key("key"), type);
        for (int number = 0; number < most; number++) {
            add(entry.value(), Bytes.of(prefix + number));
        }
        assertEquals(before, find("key").encoding());
        add(entry.value(), Bytes.of(prefix + most));
        assertEquals(after, find("key").encoding());
    }

    @ParameterizedTest
    @CsvSource({"1, 10, 200", "500, 143, 245"})
    void trimmingByBlocksRemovesOnlyWholeOnes(int valueLength, int blocks, int trimmed) {
        StreamValue stream =
                (StreamValue) partition.create(key("key"), ValueType.STREAM).value();
        for (int number = 1; number <= 1000; number++) {
            stream.add(new StreamId(number, 0), List.of(Bytes.of("f"), Bytes.of("v".repeat(valueLength))));
        }
        assertEquals(blocks, stream.blockCount());
        assertEquals(trimmed, stream.trimBlocks(750, StreamId.MIN, StreamValue.DEFAULT_TRIM_LIMIT));
    }

    @Test
    void blocksFollowTheSettings() {
        Setting<Long> entries = Setting.of("stream-node-max-entries", Format.integer(0, 100), "2");
        engine.limits.follow(name -> name.equals(entries.name()) ? entries : null);
        StreamValue stream =
                (StreamValue) partition.create(key("key"), ValueType.STREAM).value();
        for (int number = 1; number <= 5; number++) {
            stream.add(new StreamId(number, 0), List.of(Bytes.EMPTY, Bytes.EMPTY));
        }
        assertEquals(3, stream.blockCount());
    }

    @Test
    void aNegativeZeroKeepsItsSignOnlyPastTheCompactForm() {
        SortedSetValue set = (SortedSetValue)
                partition.create(key("key"), ValueType.SORTED_SET).value();
        set.put(Bytes.of("a"), -0.0);
        assertEquals(0.0, set.score(Bytes.of("a")));
        set.put(seeded.bytes(100), 1);
        set.put(Bytes.of("b"), -0.0);
        assertEquals(1, set.rank(Bytes.of("b")));
        assertEquals(-0.0, set.score(Bytes.of("b")));
    }

    private static void add(Value value, Bytes element) {
        if (value instanceof SetValue set) {
            set.add(element);
        } else if (value instanceof HashValue hash) {
            hash.put(element, element, Expiry.NEVER);
        } else {
            ((SortedSetValue) value).put(element, 0);
        }
    }
}
