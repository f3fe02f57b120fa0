package io.mortise.json.rdb;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.keyspace.RawModuleValue;
import io.mortise.api.keyspace.RdbCodec;
import io.mortise.api.value.SortedMapValue;
import io.mortise.json.RandomJson;
import io.mortise.json.RandomJson.Group;
import io.mortise.json.text.JsonParser;
import io.mortise.json.tree.ByteBuilder;
import io.mortise.json.tree.Limits;
import java.nio.ByteBuffer;
import java.util.HexFormat;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class JsonCodecTest {

    private static final RdbCodec CODEC = requireNonNull(JsonCodec.TYPE.codec());

    private final RandomJson values = new RandomJson(new Random(1));

    /** The first examples are from appendix A of RFC 8949. The typed arrays are written after RFC 8746. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            1bffffffffffffffff           | 18446744073709551615
            3903e7                       | -1000
            f93e00                       | 1.5
            f98000                       | -0.0
            f90001                       | 5.960464477539063e-8
            fa47c35000                   | 100000.0
            fbc010666666666666           | -4.1
            a26161016162820203           | {"a":1,"b":[2,3]}
            83f4f5f6                     | [false,true,null]
            d84042ff01                   | [255,1]
            d84842ff01                   | [-1,1]
            d84544ffff0001               | [65535,256]
            d84d44ffff0001               | [-1,256]
            d84644feffffff               | [4294967294]
            d84e44feffffff               | [-2]
            d84748feffffffffffffff       | [18446744073709551614]
            d84f48feffffffffffffff       | [-2]
            d85444cd3400c0               | [0.3,-2.0]
            da00010000449a3e00c0         | [0.3,-2.0]
            d855449a99993e               | [0.3]
            d85648000000000000f83f       | [1.5]
            """)
    void version4IsCbor(String hex, String json) {
        assertThat(rewrite(4, Bytes.wrap(HexFormat.of().parseHex(hex)))).hasToString(json);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            9bffffffffffffffff | ends early
            7a7fffffff61       | ends early
            a10101             | name that is not text
            f97c00             | out of range
            d854420a7e         | out of range
            d84543010203       | partial element
            c14101             | unknown tag 1
            0101               | bytes after its value
            61ff               | UTF-8
            """)
    void badCborIsRefusedWithTheReason(String hex, String reason) {
        assertThatThrownBy(() -> rewrite(4, Bytes.wrap(HexFormat.of().parseHex(hex))))
                .isInstanceOf(IllegalArgumentException.class)
                .hasMessageContaining(reason);
    }

    @Test
    void deepNestingIsRefused() {
        assertThat(rewrite(4, Bytes.wrap(HexFormat.of().parseHex("81".repeat(127) + "00")))
                        .length())
                .isEqualTo(255);
        assertThatThrownBy(() -> rewrite(4, Bytes.wrap(HexFormat.of().parseHex("81".repeat(100_000)))))
                .hasMessageContaining("recursion limit");
    }

    @Test
    void bothVersionsGiveTheSameDocument() {
        for (int round = 0; round < 300; round++) {
            Object value = values.value(round % 30 == 0 ? 3000 : 30);
            Bytes text = rewrite(3, RandomJson.text(value));

            assertThat(RandomJson.read(JsonParser.parse(text, Limits.NONE).root()))
                    .isEqualTo(value);
            assertThat(rewrite(4, cbor(value))).isEqualTo(text);
        }
    }

    @Test
    void aDamagedValueIsRefusedOrGivesADocumentThatCanBeSavedAndLoaded() {
        int refused = 0;
        for (int round = 0; round < 10_000; round++) {
            int version = 3 + round % 2;
            Object value = values.value(8);
            Bytes damaged =
                    values.damage(version == 3 ? RandomJson.text(value) : cbor(value), "\u009b\u00bb\u00d8\u00f9[\"");
            Bytes text;
            try {
                text = rewrite(version, damaged);
            } catch (IllegalArgumentException e) {
                assertThat(e).isExactlyInstanceOf(IllegalArgumentException.class);
                refused++;
                continue;
            }
            assertThat(rewrite(3, text)).isEqualTo(text);
        }
        assertThat(refused).isBetween(2_000, 9_500);
    }

    /** Reads a value, and returns the string that the codec writes for it. */
    private static Bytes rewrite(int version, Bytes content) {
        SortedMapValue map = SortedMapValue.inMemory();
        CODEC.read(RawModuleValue.open(RawModuleValue.encode(version, output -> output.string(content))), map);
        return RawModuleValue.open(RawModuleValue.encode(3, output -> CODEC.write(map, output)))
                .string();
    }

    private static Bytes cbor(Object value) {
        ByteBuilder out = new ByteBuilder(16, Limits.NONE);
        writeCbor(value, out);
        return out.bytes();
    }

    private static void writeCbor(Object value, ByteBuilder out) {
        if (value instanceof Group group) {
            head(group.named() ? 5 : 4, group.values().size(), out);
            for (int index = 0; index < group.values().size(); index++) {
                if (group.named()) {
                    writeCbor(group.names().get(index), out);
                }
                writeCbor(group.values().get(index), out);
            }
        } else if (value instanceof String string) {
            head(3, Bytes.of(string).length(), out).add(Bytes.of(string));
        } else if (value instanceof Long number) {
            head(number < 0 ? 1 : 0, number < 0 ? ~number : number, out);
        } else if (value instanceof Double number) {
            out.add(0xfb)
                    .add(Bytes.wrap(
                            ByteBuffer.allocate(Double.BYTES).putDouble(number).array()));
        } else {
            out.add(value instanceof Boolean flag ? (flag ? 0xf5 : 0xf4) : 0xf6);
        }
    }

    private static ByteBuilder head(int majorType, long argument, ByteBuilder out) {
        return argument < 24
                ? out.add(majorType << 5 | (int) argument)
                : out.add(majorType << 5 | 27)
                        .add(Bytes.wrap(ByteBuffer.allocate(Long.BYTES)
                                .putLong(argument)
                                .array()));
    }
}
