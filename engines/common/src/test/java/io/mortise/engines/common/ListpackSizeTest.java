package io.mortise.engines.common;

import static org.assertj.core.api.Assertions.assertThat;

import io.mortise.api.bytes.Bytes;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Each pair of rows lies on the two sides of a step in Redis's listpack format. */
final class ListpackSizeTest {

    @ParameterizedTest
    @CsvSource({
        "127, 2",
        "128, 3",
        "0, 2",
        "-1, 3",
        "4095, 3",
        "4096, 4",
        "-4096, 3",
        "-4097, 4",
        "32767, 4",
        "32768, 5",
        "8388607, 5",
        "8388608, 6",
        "2147483647, 6",
        "2147483648, 10"
    })
    void anIntegerTakesTheSmallestWidthThatHoldsIt(String integer, int size) {
        assertThat(ListpackSize.of(Bytes.of(integer))).isEqualTo(size);
    }

    @ParameterizedTest
    @CsvSource({"63, 2", "64, 3", "125, 3", "126, 4", "4095, 4", "4096, 7", "16000, 7", "17000, 8"})
    void aStringTakesItsLengthAndAnOverhead(int length, int overhead) {
        assertThat(ListpackSize.of(Bytes.of("x".repeat(length)))).isEqualTo(length + overhead);
    }
}
