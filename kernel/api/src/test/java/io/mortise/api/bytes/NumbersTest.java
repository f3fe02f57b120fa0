package io.mortise.api.bytes;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class NumbersTest {
    @ParameterizedTest
    @ValueSource(longs = {0, 1, -1, 9, 10, -10, 999_999_999_999L, Long.MAX_VALUE, Long.MIN_VALUE})
    void writesAndReadsEveryLength(long number) {
        Bytes text = Bytes.of(number);
        assertThat(text).hasToString(Long.toString(number));
        assertThat(Numbers.isInteger(text)).isTrue();
        assertThat(Numbers.parseOr(text, 7)).isEqualTo(number);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "-",
                "+1",
                "01",
                "-0",
                "-01",
                " 1",
                "1 ",
                "1.0",
                "9223372036854775808",
                "-9223372036854775809",
                "18446744073709551617"
            })
    void refusesAnyOtherForm(String text) {
        assertThat(Numbers.isInteger(Bytes.of(text))).isFalse();
        assertThat(Numbers.parseOr(Bytes.of(text), 7)).isEqualTo(7);
    }

    @Test
    void staysWithinItsPartOfAnArray() {
        byte[] array = Bytes.of("99999").toArray();
        assertThat(Numbers.writeDigits(-12, array, 1)).isEqualTo(4);
        assertThat(Bytes.wrap(array)).hasToString("9-129");
        assertThat(Numbers.parseOr(Bytes.wrap(array, 1, 3), 0)).isEqualTo(-12);
    }

    @Test
    void theDigitsAreCountedRightAroundEveryPowerOfTenAndOfTwo() {
        LongStream.concat(
                        LongStream.iterate(1, power -> power * 10).limit(19),
                        LongStream.range(0, 64).map(bits -> 1L << bits))
                .flatMap(power -> LongStream.of(power - 1, power, power + 1))
                .flatMap(number -> LongStream.of(number, -number))
                .forEach(number -> assertThat(Numbers.digitCount(number))
                        .as("%d", number)
                        .isEqualTo(Long.toString(number).length()));
    }
}
