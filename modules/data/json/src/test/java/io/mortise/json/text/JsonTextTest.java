package io.mortise.json.text;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonToken;
import io.mortise.api.bytes.Bytes;
import io.mortise.api.command.CommandException;
import io.mortise.json.RandomJson;
import io.mortise.json.tree.Limits;
import io.mortise.json.tree.Node;
import io.mortise.json.tree.ValueBuilder;
import java.io.IOException;
import java.math.BigDecimal;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class JsonTextTest {

    private final Random random = new Random(1);
    private final RandomJson values = new RandomJson(random);

    @Test
    void aValueSurvivesParsingAndWriting() {
        for (int round = 0; round < 500; round++) {
            Object value = values.value(round % 50 == 0 ? 3000 : 40);
            Node parsed = RandomJson.document(value).root();
            Bytes text = JsonWriter.textOf(parsed, Limits.NONE);

            assertThat(RandomJson.read(parsed)).isEqualTo(value);
            assertThat(RandomJson.read(JsonParser.parse(text, Limits.NONE).root()))
                    .isEqualTo(value);
        }
    }

    @Test
    void aDecimalIsPrintedLikeTheSameDoubleInAnyOtherNotation() {
        for (int round = 0; round < 10_000; round++) {
            BigDecimal number =
                    BigDecimal.valueOf(random.nextLong() >> random.nextInt(Long.SIZE), 1 + random.nextInt(24));

            assertThat(reprint(number.toPlainString()))
                    .isEqualTo(reprint(number.unscaledValue() + "e-" + number.scale()));
            assertThat(Double.parseDouble(reprint(number.toPlainString())))
                    .isEqualTo(Double.parseDouble(number.toString()));
        }
    }

    @Test
    void damagedTextIsAcceptedOnlyIfJacksonAcceptsIt() {
        int refused = 0;
        for (int round = 0; round < 10_000; round++) {
            Bytes text = values.damage(RandomJson.text(values.value(8)), "{}[]\",:\\-+.eE0u ");
            boolean valid = text.isUtf8() && jacksonAccepts(text.toString());
            try {
                JsonParser.parse(text, Limits.NONE);
                assertThat(valid).as("accepts %s", text).isTrue();
            } catch (CommandException e) {
                refused++;
                // RFC 8259 leaves these two cases to the parser.
                boolean stricter = e.getMessage().contains("lone surrogate")
                        || e.getMessage().contains("out of range");
                assertThat(!valid || stricter)
                        .as("refuses %s with %s", text, e.getMessage())
                        .isTrue();
            }
        }
        assertThat(refused).isBetween(2_000, 9_000);
    }

    @Test
    void aLargeObjectKeepsTheLastValueOfARepeatedNameAndDropsTheBlocksOfTheOthers() {
        String members = IntStream.range(0, 500)
                .mapToObj(index -> "\"m" + index + "\":1,")
                .collect(Collectors.joining());
        Node repeated = parse("{\"a\":\"" + "x".repeat(9000) + "\"," + members + "\"a\":2}");
        Node plain = parse("{\"a\":2," + members.substring(0, members.length() - 1) + "}");

        assertThat(RandomJson.read(repeated)).isEqualTo(RandomJson.read(plain));
        assertThat(repeated.storedBytes()).isEqualTo(plain.storedBytes());
    }

    @Test
    void everyHalfPrecisionFloatIsPrintedSoThatItRoundsToItself() {
        for (FloatPrecision precision : List.of(FloatPrecision.FP16, FloatPrecision.BF16)) {
            Set<Double> printed = new HashSet<>();
            for (int bits = 0; !Double.isNaN(precision.fromBits(bits)); bits++) {
                double shortest = rounded(precision, precision.fromBits(bits));
                assertThat(rounded(precision, shortest) == shortest && printed.add(shortest))
                        .as("%s %x", precision, bits)
                        .isTrue();
            }
        }
    }

    private static double rounded(FloatPrecision precision, double number) {
        ValueBuilder builder = new ValueBuilder(0, Limits.NONE);
        precision.add(number, builder);
        return builder.toDocument().root().asDouble();
    }

    private static Node parse(String text) {
        return JsonParser.parse(Bytes.of(text), Limits.NONE).root();
    }

    private static String reprint(String text) {
        return JsonWriter.textOf(parse(text), Limits.NONE).toString();
    }

    private static boolean jacksonAccepts(String text) {
        try (com.fasterxml.jackson.core.JsonParser parser = new JsonFactory().createParser(text)) {
            JsonToken first = parser.nextToken();
            parser.skipChildren();
            return first != null && parser.nextToken() == null;
        } catch (IOException invalid) {
            return false;
        }
    }
}
