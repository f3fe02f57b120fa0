package io.mortise.arrays;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.command.CommandException;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.Random;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What {@code ARGREP} and {@code AROP} make of an element's text. */
final class PredicatesAndNumbersTest {

    private final Random random = new Random(1);

    @Test
    void aSubstringIsFoundWhereverJavaFindsIt() {
        for (int trial = 0; trial < 5000; trial++) {
            String part = text(4, "a", "b");
            String whole = text(12, "a", "b");
            assertThat(new Substring(Bytes.of(part), false).test(Bytes.of(whole)))
                    .as("%s in %s", part, whole)
                    .isEqualTo(whole.contains(part));
        }
    }

    @Test
    void aRegularExpressionMatchesAsJavasDoes() {
        for (int trial = 0; trial < 3000; trial++) {
            String expression = "(a|)".repeat(random.nextInt(2))
                    + text(
                            5, "a", "b", "ab", "a?", "b*", "c+", "a{0,2}", "b{2}", ".", "[ab]", "\\.", "(ab|c)",
                            "(bc)?", "|", "^", "$")
                    + "c".repeat(random.nextInt(2));
            String value = text(8, "a", "b", "c", ".");
            if (!expression.isEmpty()) {
                assertThat(RegularExpression.compile(Bytes.of(expression), false)
                                .test(Bytes.of(value)))
                        .as("%s on %s", expression, value)
                        .isEqualTo(Pattern.compile(expression).matcher(value).find());
            }
        }
    }

    @Test
    void aDamagedRegularExpressionCompilesOrIsRefused() {
        int matched = 0;
        int refused = 0;
        for (int trial = 0; trial < 3000; trial++) {
            String expression =
                    text(7, "a", "(", ")", "[", "]", "[:", ":]", "^", "\\", "{", "}", "2", ",", "*", "?", "|", "é");
            try {
                matched += RegularExpression.compile(Bytes.of(expression), true).test(Bytes.of("aa2")) ? 1 : 0;
            } catch (CommandException e) {
                assertThat(e.getMessage()).as(expression).contains("regular expression");
                refused++;
            }
        }
        assertThat(matched).isPositive();
        assertThat(refused).isPositive();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "((a{200}){200}){200}",
                "(a{200}(?i){200}){200}",
                "((a{200}\\Q(\\E){200}){200}",
                "(a{200})?(?i){200}"
            })
    void repetitionsThatMultiplyAreRefused(String expression) {
        assertThatThrownBy(() -> RegularExpression.compile(Bytes.of(expression), false))
                .hasMessageStartingWith("ERR invalid regular expression");
    }

    @Test
    void aSumIsExactToSeventeenDigits() {
        Decimal element = new Decimal();
        for (int trial = 0; trial < 2000; trial++) {
            Decimal sum = new Decimal();
            BigDecimal expected = BigDecimal.ZERO;
            for (int count = 1 + random.nextInt(6); count > 0; count--) {
                BigDecimal number = BigDecimal.valueOf(random.nextLong() >> random.nextInt(64), random.nextInt(20));
                assertThat(element.parse(Bytes.of(random.nextBoolean() ? number.toString() : number.toPlainString())))
                        .isTrue();
                sum.add(element);
                expected = expected.add(number);
            }
            assertThat(new BigDecimal(sum.format().toString()))
                    .isEqualByComparingTo(expected.round(new MathContext(17, RoundingMode.HALF_EVEN)));
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"", "-", ".", "-.", "1.2.3", "e", "1e", "nan", "error 1", " 1", "1 ", "--1", "1e99999999999"})
    void otherTextIsNoNumber(String text) {
        assertThat(new Decimal().parse(Bytes.of(text))).isFalse();
    }

    private String text(int mostPieces, String... pieces) {
        return Stream.generate(() -> pieces[random.nextInt(pieces.length)])
                .limit(random.nextInt(mostPieces + 1))
                .collect(Collectors.joining());
    }
}
