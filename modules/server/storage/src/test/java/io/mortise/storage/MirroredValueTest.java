package io.mortise.storage;

import static org.assertj.core.api.Assertions.assertThat;

import io.mortise.api.value.ConsumerGroup;
import io.mortise.api.value.ValueType;
import java.lang.reflect.Method;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class MirroredValueTest {

    private static final Set<String> READS = Set.of(
            "bisect",
            "blockCount",
            "bytes",
            "consumer",
            "consumerCount",
            "consumers",
            "contains",
            "countBelow",
            "entriesAdded",
            "entriesRead",
            "expiresAt",
            "entryOf",
            "firstId",
            "firstToExpire",
            "forEach",
            "forEachReleased",
            "get",
            "group",
            "groups",
            "idempotency",
            "indexDeliveries",
            "isEmpty",
            "lastDeliveredId",
            "field",
            "length",
            "tag",
            "tagOf",
            "typeName",
            "version",
            "hasBits",
            "prefetch",
            "visitFrom",
            "lastId",
            "maxDeletedId",
            "messageCount",
            "name",
            "pending",
            "pendingCount",
            "producer",
            "producerCount",
            "randomField",
            "randomMember",
            "rank",
            "read",
            "releasedCount",
            "scan",
            "score",
            "size",
            "visit",
            "visitByDelivery",
            "visitMessages",
            "visitPending");

    @Test
    void everyMethodOfAValueIsKnownToReadOrToChange() {
        List<String> methods = Stream.concat(
                        Stream.of(ValueType.values()).<Class<?>>map(ValueType::valueInterface),
                        Stream.of(ConsumerGroup.class))
                .flatMap(type -> Stream.of(type.getMethods()))
                .map(Method::getName)
                .filter(name -> !READS.contains(name))
                .toList();
        assertThat(methods).hasSameElementsAs(MirroredValue.CHANGES);
    }
}
