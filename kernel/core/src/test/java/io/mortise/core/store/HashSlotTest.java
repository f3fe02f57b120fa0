package io.mortise.core.store;

import static org.assertj.core.api.Assertions.assertThat;

import io.mortise.api.bytes.Bytes;
import java.nio.charset.StandardCharsets;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class HashSlotTest {

    /** The slots are those that Redis's CLUSTER KEYSLOT gives. */
    @ParameterizedTest
    @CsvSource({
        "'', 0",
        "foo, 12182",
        "123456789, 12739",
        "somekey, 11058",
        "foo{hash_tag}, 2515",
        "bar{hash_tag}, 2515"
    })
    void equalsRedisClusters(String key, int slot) {
        assertThat(HashSlot.of(Bytes.of(key))).isEqualTo(slot);
    }

    @Test
    void equalsTheBitwiseDefinitionAtEveryLengthAndOffset() {
        SplittableRandom random = new SplittableRandom(1);
        for (int round = 0; round < 20_000; round++) {
            byte[] array = new byte[48];
            for (int index = 0; index < array.length; index++) {
                array[index] = (byte) (random.nextInt(12) == 0 ? "{}".charAt(random.nextInt(2)) : random.nextInt(256));
            }
            Bytes key = Bytes.wrap(array, random.nextInt(8), random.nextInt(40));
            assertThat(HashSlot.of(key))
                    .isEqualTo(HashSlot.of(key.copy()))
                    .isEqualTo(bitwise(new String(key.toArray(), StandardCharsets.ISO_8859_1)));
        }
    }

    private static int bitwise(String key) {
        int open = key.indexOf('{');
        int close = key.indexOf('}', open);
        String hashed = open >= 0 && close > open + 1 ? key.substring(open + 1, close) : key;
        int crc = 0;
        for (int index = 0; index < hashed.length(); index++) {
            crc ^= hashed.charAt(index) << 8;
            for (int bit = 0; bit < 8; bit++) {
                crc = (crc << 1) ^ ((crc & 0x8000) == 0 ? 0 : 0x1021);
            }
        }
        return crc & 16383;
    }
}
