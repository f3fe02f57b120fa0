package io.mortise.vectorsets.filter;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.command.CommandException;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

final class FilterTest {

    private static final String ATTRIBUTES =
            "{\"o\":{\"n\":[1,\"}\"]},\"n\":5,\"t\":true,\"q\":\"a\\\"b\",\"u\":\"\\u00e9\\ud83d\\ude00\",\"l\":[1,[2],null]}";

    private final Random random = new Random(1);

    /** Redis 8.8 refuses each of these, or finds it false. */
    @ParameterizedTest
    @ValueSource(
            strings = {".t == true", "!!.n", "5e-1 * 10 == .n", ".q == \"a\\\"b\"", ".u == 'é😀'", "1 in [true, null]"})
    void whatUsersExpectOfAnExpressionHolds(String expression) {
        assertThat(accepts(expression, ATTRIBUTES)).isTrue();
    }

    @Test
    void arithmeticFollowsPrecedence() {
        for (int trial = 0; trial < 2000; trial++) {
            StringBuilder text = new StringBuilder();
            long value = sum(text, 2);
            assertThat(accepts(text + " == " + value, ATTRIBUTES))
                    .as("%s", text)
                    .isTrue();
            assertThat(accepts(text + " > " + value, ATTRIBUTES)).as("%s", text).isFalse();
        }
    }

    @Test
    void damagedExpressionsAreRefusedOrEvaluatedOnDamagedAttributes() {
        String valid = "not (.n ** 2 >= -1.5e1) or .u in ['\\u00e9', 2] && 'a' in .q and .l != null";
        int refused = 0;
        for (int trial = 0; trial < 20_000; trial++) {
            try {
                Filter.parse(damaged(valid)).accepts(damaged(ATTRIBUTES));
            } catch (CommandException e) {
                assertThat(e.getMessage()).startsWith("ERR syntax error in FILTER expression near: ");
                refused++;
            }
        }
        assertThat(refused).isBetween(1, 19_999);
    }

    @Test
    void sizeAndDepthHaveLimitsAndNeverOverflowTheStack() {
        assertThat(accepts("0" + " or .n == 5".repeat(20_000), ATTRIBUTES)).isTrue();
        assertThat(accepts(".a", "{\"a\":" + "[".repeat(100_000))).isFalse();
        for (String opening : new String[] {"(", "!", "2 ** "}) {
            assertThatThrownBy(() -> accepts(opening.repeat(100_000) + "1", ATTRIBUTES))
                    .hasMessageContaining("nested");
        }
        assertThatThrownBy(() -> accepts("1" + "+1".repeat(100_000), ATTRIBUTES))
                .hasMessageContaining("terms");
    }

    /** Appends a random sum of products, and returns its value. */
    private long sum(StringBuilder text, int depth) {
        long total = 0;
        for (int term = 0, terms = 1 + random.nextInt(3); term < terms; term++) {
            int sign = term == 0 || random.nextBoolean() ? 1 : -1;
            text.append(term == 0 ? "" : sign > 0 ? " + " : " - ");
            long product = factor(text, depth);
            if (random.nextBoolean()) {
                product *= factor(text.append('*'), depth);
            }
            total += sign * product;
        }
        return total;
    }

    private long factor(StringBuilder text, int depth) {
        if (depth > 0 && random.nextBoolean()) {
            long value = sum(text.append('('), depth - 1);
            text.append(')');
            return value;
        }
        int number = random.nextInt(11) - 5;
        text.append(number == 5 ? ".n " : number);
        return number;
    }

    private Bytes damaged(String text) {
        byte[] bytes = Bytes.of(text).toArray();
        for (int changes = random.nextInt(3); changes > 0; changes--) {
            bytes[random.nextInt(bytes.length)] =
                    random.nextBoolean() ? bytes[random.nextInt(bytes.length)] : (byte) random.nextInt();
        }
        return Bytes.wrap(bytes, 0, random.nextInt(4) == 0 ? random.nextInt(bytes.length) : bytes.length);
    }

    private static boolean accepts(String expression, String attributes) {
        return Filter.parse(Bytes.of(expression)).accepts(Bytes.of(attributes));
    }
}
