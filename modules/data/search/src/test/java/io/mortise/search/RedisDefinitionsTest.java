package io.mortise.search;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.keyspace.RawModuleValue;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

class RedisDefinitionsTest {

    /** The fields of a record in format 25, with one index on JSON that has a tag, a vector and an alias. */
    private static final List<Object> FIELDS = List.of(
            1, "idx\0", 0, 2, "t\0", 1, "$.t\0", 8, 0x201, 0, 1, ";", "v\0", 1, "$.v\0", 16, 0, -1, 8, 2, 1, 0, 0, 2, 2,
            0, 8, 100, 10, 0.01, "JSON\0", 1, "p:\0", 0, 0, 0, 0, 1.0, 9, 0, 0, 1, "other\0");

    @Test
    void anIndexBecomesTheArgumentsOfFtCreate() {
        Map<String, Bytes> entries = RedisDefinitions.read(record(25, FIELDS));

        assertThat(Entry.decode(entries.get("index:idx")).stream()
                        .map(Bytes::toString)
                        .collect(Collectors.joining(" ")))
                .isEqualTo(
                        "ON JSON PREFIX 1 p: SCORE 1 LANGUAGE german SCHEMA $.t AS t TAG CASESENSITIVE SEPARATOR ; SORTABLE INDEXMISSING"
                                + " $.v AS v VECTOR HNSW 14 TYPE FLOAT32 DIM 2 DISTANCE_METRIC COSINE M 8 EF_CONSTRUCTION 100 EF_RUNTIME 10 EPSILON 0.01");
        assertThat(Entry.decode(entries.get("alias:other"))).containsExactly(Bytes.of("idx"));
    }

    @Test
    void aRecordThatEndsEarlyOrHasAnotherFormatIsRefused() {
        for (int length = 0; length < FIELDS.size(); length++) {
            Bytes cut = record(25, FIELDS.subList(0, length));
            assertThatThrownBy(() -> RedisDefinitions.read(cut)).isInstanceOf(IllegalArgumentException.class);
        }
        assertThatThrownBy(() -> RedisDefinitions.read(record(28, FIELDS))).hasMessage("format 28 is not supported");
    }

    private static Bytes record(int format, List<Object> fields) {
        return RawModuleValue.encode(
                format,
                output -> fields.forEach(field -> {
                    if (field instanceof Integer number) {
                        output.integer(number);
                    } else if (field instanceof Double number) {
                        output.float64(number);
                    } else {
                        output.string(Bytes.of((String) field));
                    }
                }));
    }
}
