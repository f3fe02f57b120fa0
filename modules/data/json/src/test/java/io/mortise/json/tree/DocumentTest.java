package io.mortise.json.tree;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.value.SortedMapValue;
import io.mortise.json.RandomJson;
import io.mortise.json.RandomJson.Group;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DocumentTest {

    private final SortedMapValue map = SortedMapValue.inMemory();

    @ParameterizedTest(name = "seed {0}")
    @ValueSource(ints = {1, 2, 3, 4})
    void randomChangesHaveTheSameEffectAsOnAModelAndLeakNoBlock(int seed) {
        Random random = new Random(seed);
        RandomJson values = new RandomJson(random);
        Group model = new Group(seed % 2 == 0, new ArrayList<>(), new ArrayList<>());
        RandomJson.document(model).saveTo(map);

        for (int round = 0; round < 600; round++) {
            Document document = open();
            for (int changes = 1 + random.nextInt(6); changes > 0; changes--) {
                change(document, document.root(), model, values, random, round < 300 ? 75 : 15);
            }
            document.saveTo(map);
            if (round % 40 == 0) {
                assertThat(RandomJson.read(open().root())).isEqualTo(model);
                checkBlocks();
            }
        }
        assertThat(RandomJson.read(open().root())).isEqualTo(model);

        Document document = open();
        document.replace(document.root(), RandomJson.document(1L));
        document.saveTo(map);
        assertThat(map.size()).isOne();
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aContainerWithThreeLevelsOfBlocksShrinksBackToOneField(boolean named) {
        Random random = new Random(1);
        Group model = new Group(named, new ArrayList<>(), new ArrayList<>());
        IntStream.range(0, 20_000).forEach(index -> model.add(index, "m" + index, (long) index));
        RandomJson.document(model).saveTo(map);

        while (model.values().size() > 10) {
            Document document = open();
            for (int removals = model.values().size() / 3; removals > 0; removals--) {
                remove(
                        document,
                        document.root(),
                        model,
                        random.nextInt(model.values().size()));
            }
            document.saveTo(map);
            assertThat(RandomJson.read(open().root())).isEqualTo(model);
            assertThat(map.size()).isLessThan(8 + model.values().size() / 16);
            checkBlocks();
        }
        assertThat(map.size()).isOne();
    }

    @Test
    void aChangeToALargeDocumentWritesOneBlock() {
        Group wide = new Group(true, new ArrayList<>(), new ArrayList<>());
        IntStream.range(0, 20_000).forEach(index -> wide.add(index, "m" + index, 1L));
        RandomJson.document(wide).saveTo(map);
        Map<Bytes, Bytes> before = fields();

        Document document = open();
        document.replace(requireNonNull(document.root().member(Bytes.of("m12345"))), RandomJson.document(2L));
        assertThat(fields()).isEqualTo(before);
        document.saveTo(map);

        assertThat(fields().entrySet())
                .filteredOn(field -> !field.getValue().equals(before.get(field.getKey())))
                .hasSize(1);
    }

    /** Makes one change to the group or to a value within it. It adds something with that chance in a hundred. */
    private static void change(
            Document document, Node node, Group group, RandomJson values, Random random, int growth) {
        int size = group.values().size();
        int index = random.nextInt(Math.max(size, 1));
        Object child = size == 0 ? RandomJson.NULL : group.values().get(index);
        if (child instanceof Group inner && random.nextBoolean()) {
            change(document, child(node, group, index), inner, values, random, growth);
        } else if (size == 0 || random.nextInt(100) < growth) {
            add(document, node, group, values, random);
        } else if (child instanceof String string && random.nextBoolean()) {
            String suffix = values.string(4000);
            document.append(child(node, group, index), Bytes.of(suffix));
            group.values().set(index, string + suffix);
        } else if (random.nextInt(4) == 0) {
            Object value = values.value(200);
            document.replace(child(node, group, index), RandomJson.document(value));
            group.values().set(index, value);
        } else if (!group.named() && random.nextInt(6) == 0) {
            int to = Math.min(size, index + random.nextInt(400));
            document.removeElements(node, index, to);
            group.values().subList(index, to).clear();
        } else {
            remove(document, node, group, index);
        }
    }

    private static void add(Document document, Node node, Group group, RandomJson values, Random random) {
        if (group.named()) {
            String name = values.newName();
            Object value = values.value(random.nextInt(20) == 0 ? 300 : 3);
            assertThat(node.member(Bytes.of(name))).isNull();
            document.addMember(node, Bytes.of(name), RandomJson.document(value));
            group.add(group.values().size(), name, value);
        } else {
            int index = random.nextInt(group.values().size() + 1);
            List<Object> added = Stream.generate(() -> values.value(3))
                    .limit(random.nextInt(20) == 0 ? 300 : 1)
                    .toList();
            document.insertElements(
                    node, index, added.stream().map(RandomJson::document).toList());
            group.values().addAll(index, added);
        }
    }

    private static void remove(Document document, Node node, Group group, int index) {
        document.remove(child(node, group, index));
        int last = group.values().size() - 1;
        if (group.named()) {
            Collections.swap(group.names(), index, last);
            Collections.swap(group.values(), index, last);
            group.names().remove(last);
        }
        group.values().remove(group.named() ? last : index);
    }

    private static Node child(Node node, Group group, int index) {
        Node child = requireNonNull(
                group.named() ? node.member(Bytes.of(group.names().get(index))) : node.child(index));
        assertThat(child.index()).isEqualTo(index);
        return child;
    }

    /** The header counts the blocks' bytes, and no block is much longer than its limit. */
    private void checkBlocks() {
        Map<Bytes, Bytes> fields = fields();
        fields.remove(Blocks.field(0));
        assertThat(fields.values().stream().mapToLong(Bytes::length).sum())
                .isEqualTo(open().root().storedBytes());
        assertThat(fields.values()).allMatch(block -> block.length() < 3 * Encoding.MAX_BYTES);
    }

    private Map<Bytes, Bytes> fields() {
        Map<Bytes, Bytes> fields = new HashMap<>();
        map.visit(0, false, (field, value) -> fields.put(field, value.copy()) == null);
        return fields;
    }

    private Document open() {
        return requireNonNull(Document.open(map, Limits.NONE));
    }
}
