package io.mortise.testkit.engine;

import static org.assertj.core.api.Assertions.assertThat;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.engine.Entry;
import io.mortise.api.keyspace.Key;
import io.mortise.api.value.Expiry;
import io.mortise.api.value.HashValue;
import io.mortise.api.value.SetValue;
import io.mortise.api.value.Value;
import io.mortise.api.value.ValueType;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Every operation of every type, against its model, through the compact forms and past them. */
abstract class ValueConformance extends ConformanceFixture {

    ValueConformance(EngineUnderTest subject) {
        super(subject);
    }

    @ParameterizedTest
    @EnumSource
    void integersMatchTheModel(ValueType type) {
        assertMatchesModel(type, Elements.INTEGERS);
    }

    @ParameterizedTest
    @EnumSource
    void shortElementsMatchTheModel(ValueType type) {
        assertMatchesModel(type, Elements.SHORT);
    }

    @ParameterizedTest
    @EnumSource
    void elementsOfAnyLengthMatchTheModel(ValueType type) {
        assertMatchesModel(type, Elements.ANY);
    }

    @ParameterizedTest
    @EnumSource
    void elementsWithTheSameHashAreToldApart(ValueType type) {
        useStore(seeded.collidingHasher());
        assertMatchesModel(type, Elements.INTEGERS);
    }

    @ParameterizedTest
    @EnumSource
    void manySmallValuesMatchTheirModels(ValueType type) {
        for (int round = 0; round < 60; round++) {
            Key key = key("key" + round);
            ValueModel<?> model = create(key, type, seeded.oneOf(List.of(Elements.values())), 1 + seeded.below(12));
            model.churn(20, find(key).value());
            model.verify(find(key).value());
            model.shrinkTo(0, find(key).value());
            model.verify(find(key).value());
        }
    }

    @ParameterizedTest(name = "{0} left")
    @ValueSource(ints = {1, 20, 1000})
    void randomPicksAreEvenlySpreadAlsoAfterMostElementsAreRemoved(int kept) {
        for (int size : new int[] {kept, 5000}) {
            SetValue set = (SetValue)
                    partition.create(key("set" + size), ValueType.SET).value();
            HashValue hash = (HashValue)
                    partition.create(key("hash" + size), ValueType.HASH).value();
            List<Bytes> names = IntStream.range(0, size)
                    .mapToObj(number -> Bytes.of("name" + number))
                    .toList();
            names.forEach(set::add);
            names.forEach(name -> hash.put(name, name, Expiry.NEVER));
            names.subList(kept, size).forEach(set::remove);
            names.subList(kept, size).forEach(hash::remove);
            SeededRandom.assertUniform(names.subList(0, kept), () -> set.randomMember(seeded.random()));
            SeededRandom.assertUniform(names.subList(0, kept), () -> hash.randomField(seeded.random()));
        }
    }

    private void assertMatchesModel(ValueType type, Elements elements) {
        Key key = key("key");
        ValueModel<?> model = create(key, type, elements, 0);
        for (int size : new int[] {1, 10, 0, 100, 30, 140, 500, 530, LARGE, 200, 0, 20}) {
            Entry entry = find(key);
            Value value = entry.value();
            model.growTo(size, value);
            model.shrinkTo(size, value);
            model.churn(50, value);
            model.verify(value);
            assertThat(entry.encoding()).isIn(model.encodings());
            partition.tidy();
            model.verify(find(key).value());
            checkInvariants();
        }
    }
}
