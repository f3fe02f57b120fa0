package io.mortise.api.bytes;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The expected texts are those of Redis 7.4.7, through ZADD and ZSCORE. */
class DoublesTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            5.0 | 5
            -.5 | -0.5
            +1E3 | 1000
            0.1 | 0.1
            0x1.8p1 | 3
            0x10 | 16
            Infinity | inf
            -inf | -inf
            2.5e-7 | 2.5e-7
            0.000001 | 0.000001
            0.00012345678 | 1.2345678e-4
            1234.1234567 | 1234.1234567
            12345.123456 | 12345.123456
            12345.1234567 | 1.23451234567e+4
            9007199254740993 | 9007199254740992
            4611686018427387904 | 4611686018427387904
            5e18 | 5e+18
            1e22 | 1e+22
            1e23 | 99999999999999990000000
            123456789012345678901234 | 123456789012345690000000
            331.737088 | 331.73708800000003
            573.1792327 | 573.1792326999999
            -1441754195312393.8 | -1441754195312393.7
            4.9e-324 | 5e-324
            2.2250738585072014e-308 | 2.2250738585072014e-308
            1.7976931348623157e308 | 1.7976931348623157e+308
            """)
    void readsAndWritesAsRedisDoes(String given, String printed) {
        assertThat(Doubles.format(Doubles.parse(Bytes.of(given)))).hasToString(printed);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", " 1", "1 ", "-", ".", "1e", "1.2.3", "1d", "1f", "0x", "nan", "1e400", "1e-400"})
    void refusesWhatIsNoDouble(String text) {
        assertThat(Doubles.parse(Bytes.of(text))).isNaN();
    }

    @Test
    void saturatesOnRequest() {
        assertThat(Doubles.parseSaturating(Bytes.of("-1e400"))).isEqualTo(Double.NEGATIVE_INFINITY);
        assertThat(Doubles.parseSaturating(Bytes.of("1e-400"))).isZero();
    }

    @Test
    void whatItWritesReadsBackAtEveryExponent() {
        SplittableRandom random = new SplittableRandom(1);
        for (int exponent = -1074; exponent <= Double.MAX_EXPONENT; exponent++) {
            double power = Math.scalb(1.0, exponent);
            for (double number : new double[] {power, Math.nextUp(power), -power * random.nextDouble(1, 2)}) {
                assertThat(Double.parseDouble(Doubles.format(number).toString()))
                        .isEqualTo(number);
                assertThat(Doubles.parse(Doubles.format(number))).isEqualTo(number);
            }
        }
    }
}
