package io.mortise.vectorsets;

import static org.assertj.core.api.Assertions.assertThat;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.keyspace.RawModuleValue;
import io.mortise.api.value.SortedMapValue;
import io.mortise.vectorindex.Quantization;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

final class VectorSetCodecTest {

    private final Random random = new Random(1);
    private final VectorSetCodec codec = new VectorSetCodec();

    @ParameterizedTest
    @EnumSource(Quantization.class)
    void aSavedSetLoadsWithItsGraph(Quantization quantization) {
        SortedMapValue original = randomSet(quantization, 300);
        SortedMapValue loaded = load(save(original));

        assertThat(describe(VectorSet.in(loaded))).isEqualTo(describe(VectorSet.in(original)));
        assertThat(loaded.get(Projection.FIELD)).isEqualTo(original.get(Projection.FIELD));
    }

    @ParameterizedTest
    @EnumSource(Quantization.class)
    void aDamagedSetIsRefusedOrWorks(Quantization quantization) {
        Bytes saved = save(randomSet(quantization, 14));
        int refused = 0;
        for (int trial = 0; trial < 1000; trial++) {
            byte[] damaged = saved.toArray();
            damaged[2 + random.nextInt(damaged.length - 2)] ^= (byte) (1 << random.nextInt(8));
            SortedMapValue loaded;
            try {
                loaded = load(Bytes.wrap(damaged));
            } catch (IllegalArgumentException damage) {
                refused++;
                continue;
            }
            VectorSet set = VectorSet.in(loaded);
            set.put(Bytes.of("new"), vector(set), null, 10);
            assertThat(set.index().nearest(set.graph().vector(0).copy(), 1, 1, node -> true, Long.MAX_VALUE))
                    .hasSize(1);
            for (int left = set.size(); left > 0; left--) {
                set.remove(0, set.name(0).copy());
            }
            assertThat(loaded.size()).isZero();
        }
        assertThat(refused).isBetween(1, 999);
    }

    /** Made by additions, replacements and removals. */
    private SortedMapValue randomSet(Quantization quantization, int size) {
        SortedMapValue map = SortedMapValue.inMemory();
        VectorSet set = new VectorSet(map, new Shape(5, 6, quantization, Shape.MIN_M));
        set.projection().create();
        while (set.size() < size) {
            Bytes name = Bytes.of("e" + random.nextInt(2 * size));
            if (set.size() > 1 && set.nodeOf(name) != VectorSet.ABSENT && random.nextBoolean()) {
                set.remove(set.nodeOf(name), name);
            } else {
                set.put(name, vector(set), random.nextBoolean() ? null : Bytes.of("a".repeat(random.nextInt(3))), 20);
            }
        }
        return map;
    }

    private Bytes vector(VectorSet set) {
        float[] vector = new float[set.shape().dimensions()];
        for (int index = 0; index < vector.length; index++) {
            vector[index] = (float) random.nextGaussian();
        }
        return set.space().encode(vector);
    }

    private Bytes save(SortedMapValue value) {
        return RawModuleValue.encode(0, output -> codec.write(value, output));
    }

    private SortedMapValue load(Bytes saved) {
        SortedMapValue loaded = SortedMapValue.inMemory();
        codec.read(RawModuleValue.open(saved), loaded);
        return loaded;
    }

    private static List<Object> describe(VectorSet set) {
        List<Object> facts = new ArrayList<>(List.of(
                set.shape(), set.withAttributes(), set.graph().links(set.graph().entry()).length));
        set.visitNames(Bytes.EMPTY, name -> {
            int node = set.nodeOf(name);
            for (int[] level : set.graph().links(node)) {
                facts.add(Arrays.stream(level).mapToObj(set::name).sorted().toList());
            }
            return facts.addAll(List.of(
                    name, set.name(node), set.attributes(node), set.graph().vector(node)));
        });
        return facts;
    }
}
