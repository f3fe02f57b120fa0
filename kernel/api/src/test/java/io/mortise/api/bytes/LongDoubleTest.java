package io.mortise.api.bytes;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The expected sums are those of INCRBYFLOAT in Redis 7.4.7 on x86-64. */
class LongDoubleTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            0.1 | 0.2 | 0.3
            10.5 | -10.5 | 0
            5.0e3 | 200 | 5200
            5000 | 0.1 | 5000.10000000000000009
            1000000.1 | 0.1 | 1000000.20000000000004547
            0 | 1e30 | 1000000000000000000024696061952
            0 | -1e-30 | 0
            0 | 0x.8p-17 | 0.00000381469726562
            0 | 0x3p-18 | 0.00001144409179688
            0 | 4e-4951 | 0
            0e99999999999 | .5 | 0.5
            18446744073709551615 | 1 | 18446744073709551616
            18446744073709551616 | 1 | 18446744073709551616
            18446744073709551618 | 1 | 18446744073709551620
            0 | 18446744073709551617.00000000001 | 18446744073709551618
            1e4932 | -1e4932 | 0
            """)
    void addsAndPrintsAsRedisDoes(String left, String right, String sum) {
        assertThat(number(left).plus(number(right)).format()).hasToString(sum);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", " 1", "1 ", "1e", "nan", "1.2e4932", "1e-4951", "0x1p16384", "1e99999999999999999999"})
    void refusesWhatTheTypeCannotHold(String text) {
        assertThat(LongDouble.parse(Bytes.of(text))).isNull();
    }

    @Test
    void refusesTextOfFiveKilobytes() {
        assertThat(number("0".repeat(5118) + "1").format()).hasToString("1");
        assertThat(LongDouble.parse(Bytes.of("0".repeat(5119) + "1"))).isNull();
    }

    @Test
    void overflowAndInfinityAreNotFinite() {
        assertThat(number("1e4932").isFinite()).isTrue();
        assertThat(number("1e4932").plus(number("1e4932")).isFinite()).isFalse();
        assertThat(number("inf").plus(number("-inf")).isFinite()).isFalse();
    }

    private static LongDouble number(String text) {
        return requireNonNull(LongDouble.parse(Bytes.of(text)));
    }
}
