package io.mortise.engines.heap;

import static org.assertj.core.api.Assertions.assertThat;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.engine.Entry;
import io.mortise.api.engine.FrozenValue;
import io.mortise.api.value.Expiry;
import io.mortise.api.value.HashValue;
import io.mortise.api.value.ListValue;
import io.mortise.api.value.ListValue.End;
import io.mortise.api.value.SetValue;
import io.mortise.api.value.SortedSetValue;
import io.mortise.api.value.StringValue;
import io.mortise.api.value.ValueType;
import java.util.function.IntConsumer;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Values change their encoding where those of Redis 7.4.7 do. */
class EncodingTest {

    private final TestStore heap = new TestStore();

    @AfterEach
    void checkInvariants() {
        heap.checkInvariants();
    }

    @ParameterizedTest
    @CsvSource({"-12, 1, int", "012, 1, embstr", "9, 19, embstr", "x, 0, embstr", "x, 44, embstr", "x, 45, raw"})
    void aStringIsNamedByItsContentUntilItIsWrittenInParts(String text, int repeats, String encoding) {
        heap.put(0, Bytes.of(text.repeat(repeats)), Expiry.NEVER);
        Entry entry = heap.find(0);
        assertThat(entry.encoding()).isEqualTo(encoding);

        ((StringValue) entry.value()).write(0, Bytes.of("1"));
        assertThat(entry.encoding()).isEqualTo("raw");

        entry.setString(Bytes.of("1"), Expiry.NEVER);
        assertThat(entry.encoding()).isEqualTo("int");
    }

    @Test
    void aLongStringThatIsSetAgainShowsNothingOfItsPastAndLeavesAFrozenViewAlone() {
        heap.put(0, Bytes.of("a".repeat(100_000)), Expiry.NEVER);
        Entry entry = heap.find(0);
        try (FrozenValue frozen = entry.freeze()) {
            entry.setString(Bytes.of("b".repeat(100_000)), Expiry.NEVER);
            assertThat(((StringValue) frozen.value()).bytes()).isEqualTo(Bytes.of("a".repeat(100_000)));
        }

        entry.setString(Bytes.of("c".repeat(99_000)), Expiry.NEVER);
        ((StringValue) entry.value()).write(99_002, Bytes.of("d"));

        assertThat(((StringValue) entry.value()).bytes()).isEqualTo(Bytes.of("c".repeat(99_000) + "\0\0d"));
    }

    @Test
    void aHashHasRoomForTimesFromItsFirstAndIsLargeFrom513Fields() {
        Entry entry = heap.create(0, ValueType.HASH);
        HashValue hash = (HashValue) entry.value();
        hash.put(text(64), text(64), Expiry.NEVER);
        assertThat(entry.encoding()).isEqualTo("listpack");

        hash.expireAt(text(64), 5);
        hash.expireAt(text(64), Expiry.NEVER);

        assertThat(sizeOnLeaving(entry, "listpackex", number -> hash.put(Bytes.of(number), text(1), 9)))
                .isEqualTo(513);
        assertThat(entry.encoding()).isEqualTo("hashtable");
    }

    @ParameterizedTest
    @CsvSource({"65, 1", "1, 65"})
    void aHashIsLargeWithALongFieldOrValue(int fieldLength, int valueLength) {
        Entry entry = heap.create(0, ValueType.HASH);

        ((HashValue) entry.value()).put(text(fieldLength), text(valueLength), Expiry.NEVER);

        assertThat(entry.encoding()).isEqualTo("hashtable");
    }

    @ParameterizedTest
    @CsvSource({
        "512, 0, 0, intset",
        "513, 0, 0, hashtable",
        "127, 1, 64, listpack",
        "128, 1, 1, hashtable",
        "1, 1, 65, hashtable",
        "0, 128, 3, listpack",
        "0, 129, 3, hashtable"
    })
    void aSetIsNamedByItsIntegersAndOtherMembers(int integers, int texts, int length, String encoding) {
        Entry entry = heap.create(0, ValueType.SET);
        SetValue set = (SetValue) entry.value();

        for (int number = 0; number < integers; number++) {
            set.add(Bytes.of(number));
        }
        for (int number = 0; number < texts; number++) {
            set.add(Bytes.of(("%-" + length + "s").formatted(Character.toString('A' + number))));
        }

        assertThat(set.size()).isEqualTo((long) integers + texts);
        assertThat(entry.encoding()).isEqualTo(encoding);
    }

    @Test
    void aSetOfIntegersIsAListpackWhereIntsetsAreSwitchedOff() {
        heap.set("set-max-intset-entries", 0);
        Entry entry = heap.create(0, ValueType.SET);

        ((SetValue) entry.value()).add(Bytes.of(1));

        assertThat(entry.encoding()).isEqualTo("listpack");
    }

    @Test
    void aSortedSetIsLargeFrom129Members() {
        Entry entry = heap.create(0, ValueType.SORTED_SET);
        SortedSetValue set = (SortedSetValue) entry.value();

        assertThat(sizeOnLeaving(entry, "listpack", number -> set.put(Bytes.of(number), number)))
                .isEqualTo(129);
        assertThat(entry.encoding()).isEqualTo("skiplist");
    }

    @Test
    void aPackedSortedSetDropsTheSignOfZero() {
        SortedSetValue set =
                (SortedSetValue) heap.create(0, ValueType.SORTED_SET).value();

        set.put(text(1), -0.0);

        assertThat(1 / set.score(text(1))).isPositive();
    }

    /** The sizes were recorded from Redis 7.4.7, with RPUSH and RPOP. */
    @ParameterizedTest
    @CsvSource(textBlock = """
            -2, 7, 1, 4094, 2044
            -2, -4096, 1, 2728, 1363
            -2, 4096, 1, 2047, 1022
            -2, 8388608, 1, 1365, 681
            -2, 2147483648, 1, 819, 408
            -2, abc, 1, 1638, 817
            -2, x, 64, 123, 61
            -2, x, 126, 63, 31
            -2, x, 5000, 2, 0
            -1, abc, 1, 819, 408
            -1, x, 5000, 1, 0
            -5, abc, 1, 13107, 6552
            -9, abc, 1, 13107, 6552
            0, abc, 1, 2, 0
            1, abc, 1, 2, 0
            5, abc, 1, 6, 2
            5, x, 5000, 2, 1
            5000, 7, 1, 4094, 2500
            5000, abc, 1, 1638, 1637
            5000, x, 5000, 2, 1
            """)
    void aListConvertsBothWays(int setting, String text, int repeats, long largeFrom, long packedFrom) {
        heap.set("list-max-listpack-size", setting);
        Entry entry = heap.create(0, ValueType.LIST);
        ListValue list = (ListValue) entry.value();
        Bytes element = Bytes.of(text.repeat(repeats));

        assertThat(sizeOnLeaving(entry, "listpack", number -> list.push(End.RIGHT, element)))
                .isEqualTo(largeFrom);
        assertThat(sizeOnLeaving(entry, "quicklist", number -> list.pop(End.RIGHT)))
                .isEqualTo(packedFrom);
    }

    /** Repeats a change while the entry has the encoding, and returns the size by then. */
    private static long sizeOnLeaving(Entry entry, String encoding, IntConsumer change) {
        for (int number = 0; number < 100_000 && entry.encoding().equals(encoding); number++) {
            change.accept(number);
        }
        return entry.value().size();
    }

    private static Bytes text(int length) {
        return Bytes.of("x".repeat(length));
    }
}
