package io.mortise.engines.heap.large;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertEquals;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.engine.FrozenValue;
import io.mortise.api.engine.Hasher;
import io.mortise.api.value.Expiry;
import io.mortise.api.value.ListValue.End;
import io.mortise.api.value.Value;
import io.mortise.api.value.ValueType;
import io.mortise.engines.common.EncodingLimit;
import io.mortise.engines.common.EncodingRules;
import io.mortise.engines.heap.stream.HeapStream;
import io.mortise.testkit.engine.Elements;
import io.mortise.testkit.engine.Scans;
import io.mortise.testkit.engine.SeededRandom;
import io.mortise.testkit.engine.SeededRandomExtension;
import io.mortise.testkit.engine.ValueModel;
import io.mortise.testkit.engine.ValueModels;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

@ExtendWith(SeededRandomExtension.class)
final class LargeValueTest {

    private final SeededRandom seeded;

    LargeValueTest(SeededRandom seeded) {
        this.seeded = seeded;
    }

    @ParameterizedTest
    @EnumSource
    void manyElementsMatchTheModel(ValueType type) {
        assertMatchesModel(type, Elements.SHORT, seeded.hasher(), 5, 30_000, 9000, 14_000, 100, 0, 300);
    }

    @ParameterizedTest
    @EnumSource
    void elementsOfAnyLengthMatchTheModel(ValueType type) {
        assertMatchesModel(type, Elements.ANY, seeded.hasher(), 2, 0, 10, 3, 40, 4000, 500, 1500, 0, 30);
    }

    @ParameterizedTest
    @EnumSource(names = {"SET", "HASH", "SORTED_SET"})
    void tiedScoresAndCollidingHashesMatchTheModel(ValueType type) {
        assertMatchesModel(type, Elements.INTEGERS, seeded.collidingHasher(), 8000, 300, 3000, 0);
    }

    @ParameterizedTest
    @EnumSource(names = {"SET", "HASH", "SORTED_SET"})
    void aWalkMissesNothingWhileSegmentsSplitAndJoin(ValueType type) {
        LargeValue value = create(type, seeded.hasher());
        ValueModel<?> model = ValueModels.of(type, seeded, Elements.SHORT);
        model.growTo(900, value);
        Scans.assertComplete(model, value, 20, () -> model.growTo(Math.min(model.size() + 400, 12_000), value));
        Scans.assertComplete(model, value, 100, () -> model.shrinkTo(Math.max(model.size() - 300, 500), value));
        model.growTo(7000, value);
        Scans.assertDrains(model, value, 50);
        value.checkInvariants();
    }

    @ParameterizedTest
    @EnumSource
    void viewsThatOverlapInTimeEachKeepTheirContents(ValueType type) {
        LargeValue value = create(type, seeded.hasher());
        ValueModel<?> model = ValueModels.of(type, seeded, Elements.SHORT);
        model.growTo(4000, value);
        FrozenValue first = value.freeze();
        Consumer<Value> asFirst = model.snapshot();
        model.churn(100, value);
        try (FrozenValue second = value.freeze()) {
            Consumer<Value> asSecond = model.snapshot();
            model.churn(100, value);
            asFirst.accept(first.value());
            first.close();
            first.close();
            model.churn(1000, value);
            asSecond.accept(second.value());
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"LIST", "SET", "HASH", "SORTED_SET", "MODULE"})
    void memoryIsGivenBackAsElementsGo(ValueType type) {
        LargeValue value = create(type, seeded.hasher());
        ValueModel<?> model = ValueModels.of(type, seeded, Elements.SHORT);
        model.growTo(10_000, value);
        long full = value.bytesUsed();
        model.shrinkTo(1000, value);
        assertThat(value.bytesUsed()).isLessThan(full / 4);
        model.shrinkTo(0, value);
        assertThat(value.bytesUsed()).isLessThan(1000);
    }

    @Test
    void stepsStaySmallForAClientThatDeletesWhileItWalks() {
        LargeSet set = new LargeSet(seeded.hasher());
        IntStream.range(0, 20_000).forEach(number -> set.add(Bytes.of(number)));
        long cursor = 0;
        do {
            List<Bytes> visited = new ArrayList<>();
            cursor = set.scan(cursor, 20, member -> visited.add(member.copy()));
            assertThat(visited).hasSizeLessThan(60);
            visited.forEach(set::remove);
        } while (cursor != 0);
        assertEquals(0, set.size());
    }

    @Test
    void aDeepTreeKeepsItsRanksThroughRemovalsOfWideRanges() {
        LargeSortedSet set = new LargeSortedSet(seeded.hasher());
        List<Integer> expected =
                new ArrayList<>(IntStream.range(0, 150_000).boxed().toList());
        expected.forEach(number -> set.put(Bytes.of(number), number));
        while (!expected.isEmpty()) {
            int rank = seeded.below(expected.size());
            int count = 1 + seeded.below((expected.size() - rank + 1) / 2);
            set.removeRange(rank, count);
            expected.subList(rank, rank + count).clear();
            set.checkInvariants();
            for (int probe = Math.max(rank - 100, 0); probe < Math.min(rank + 100, expected.size()); probe++) {
                assertEquals(probe, set.rank(Bytes.of(expected.get(probe))));
            }
        }
        assertEquals(0, set.size());
    }

    @Test
    void aHugeElementIsNotCopiedForItsNeighbours() {
        Bytes huge = seeded.bytes(1 << 20);
        LargeHash hash = new LargeHash(seeded.hasher());
        LargeList list = new LargeList();
        hash.put(Bytes.of("huge"), huge, Expiry.NEVER);
        list.push(End.LEFT, huge);
        byte[] inHash = requireNonNull(hash.get(Bytes.of("huge"))).array();
        byte[] inList = list.get(0).array();
        try (FrozenValue frozenHash = hash.freeze();
                FrozenValue frozenList = list.freeze()) {
            for (int number = 0; number < 2000; number++) {
                hash.put(Bytes.of(number % 50), Elements.SHORT.next(seeded), Expiry.NEVER);
                list.insert(huge, number % 2 == 0 ? End.LEFT : End.RIGHT, Bytes.of(number));
            }
            assertEquals(1, frozenHash.value().size());
            assertEquals(1, frozenList.value().size());
        }
        assertThat(requireNonNull(hash.get(Bytes.of("huge"))).array()).isSameAs(inHash);
        assertThat(list.get(1000).array()).isSameAs(inList);
    }

    @Test
    void writersStopCopyingOnceTheViewIsClosed() {
        LargeList list = new LargeList();
        list.push(End.LEFT, Bytes.of("one"));
        byte[] chunk = list.get(0).array();
        list.freeze().close();
        list.set(0, Bytes.of("two"));
        assertThat(list.get(0).array()).isSameAs(chunk);
    }

    @Test
    void aStringHasNoRoomUntilItGrowsAndThenIsRarelyCopied() {
        LargeString string = new LargeString(seeded.bytes(5000));
        assertThat(string.bytes().array()).hasSize(5000);
        Set<byte[]> arrays = Collections.newSetFromMap(new IdentityHashMap<>());
        while (string.size() < 3_000_000) {
            string.write((int) string.size(), seeded.bytes(100));
            arrays.add(string.bytes().array());
        }
        assertThat(arrays).hasSizeLessThan(20);
    }

    /** Takes a value through the sizes, with a frozen view open during the first half of each stage. */
    private void assertMatchesModel(ValueType type, Elements elements, Hasher hasher, int... sizes) {
        LargeValue value = create(type, hasher);
        ValueModel<?> model = ValueModels.of(type, seeded, elements);
        for (int size : sizes) {
            Consumer<Value> unchanged = model.snapshot();
            int halfway = (model.size() + size) / 2;
            try (FrozenValue frozen = value.freeze()) {
                resize(model, value, halfway);
                unchanged.accept(frozen.value());
            }
            resize(model, value, size);
        }
    }

    private static void resize(ValueModel<?> model, LargeValue value, int size) {
        model.growTo(size, value);
        model.shrinkTo(size, value);
        model.churn(200, value);
        model.verify(value);
        value.checkInvariants();
    }

    private static LargeValue create(ValueType type, Hasher hasher) {
        return switch (type) {
            case STRING -> new LargeString(Bytes.EMPTY);
            case LIST -> new LargeList();
            case SET -> new LargeSet(hasher);
            case SORTED_SET -> new LargeSortedSet(hasher);
            case HASH -> new LargeHash(hasher);
            case STREAM -> new HeapStream(new EncodingRules(EncodingLimit::defaultValue));
            case MODULE -> new LargeMap();
        };
    }
}
