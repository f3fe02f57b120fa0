package io.mortise.testkit.engine;

import static org.junit.jupiter.api.Assertions.assertEquals;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.value.Expiry;
import io.mortise.api.value.HashValue;
import io.mortise.api.value.SetValue;
import io.mortise.api.value.ValueType;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The order in which small collections give their elements. */
abstract class OrderConformance extends ConformanceFixture {

    OrderConformance(EngineUnderTest subject) {
        super(subject);
    }

    @Test
    void aSmallHashKeepsItsFieldsAsTheyWereAdded() {
        HashValue hash =
                (HashValue) partition.create(key("hash"), ValueType.HASH).value();
        words("z 10 a 2 m").forEach(field -> hash.put(field, Bytes.EMPTY, Expiry.NEVER));
        hash.put(Bytes.of("10"), Bytes.of("a longer value"), Expiry.NEVER);
        hash.remove(Bytes.of("z"));
        hash.put(Bytes.of("z"), Bytes.EMPTY, Expiry.NEVER);
        List<Bytes> fields = new ArrayList<>();
        hash.forEach((field, value) -> fields.add(field));
        assertEquals(words("10 a 2 m z"), fields);
    }

    @Test
    void aSmallSetOfIntegersIsInNumericOrder() {
        assertEquals(words("-70000 -1 2 10 9223372036854775807"), membersOf("10 9223372036854775807 -1 2 -70000 2"));
    }

    @Test
    void anotherSmallSetKeepsItsMembersAsTheyWereAdded() {
        assertEquals(words("z 10 a 2 02"), membersOf("z 10 a 2 02 a"));
    }

    private List<Bytes> membersOf(String added) {
        SetValue set = (SetValue) partition.create(key("set"), ValueType.SET).value();
        words(added).forEach(set::add);
        List<Bytes> members = new ArrayList<>();
        set.forEach(members::add);
        return members;
    }

    private static List<Bytes> words(String text) {
        return Stream.of(text.split(" ")).map(Bytes::of).toList();
    }
}
