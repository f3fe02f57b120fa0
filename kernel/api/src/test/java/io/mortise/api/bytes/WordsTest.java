package io.mortise.api.bytes;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The expected words are those that Redis 7.4.7 finds in an inline command. */
class WordsTest {
    @Test
    void splitsAtRunsOfWhiteSpace() {
        assertThat(split(" a\tb \r\n c ")).containsExactly("a", "b", "c");
        assertThat(split("  ")).isEmpty();
    }

    @Test
    void aFormFeedEndsOnlyAQuotedWord() {
        assertThat(split("\fa\fb 'c'\fd")).containsExactly("a\fb", "c", "d");
    }

    @Test
    void doubleQuotesTakeEscapes() {
        assertThat(split("\"a b\" \"\" x\"\\x41\\n\\\"\\q\\x4\"")).containsExactly("a b", "", "xA\n\"qx4");
    }

    @Test
    void singleQuotesEscapeOnlyThemselves() {
        assertThat(split("'a\\'b\\n' c\\n")).containsExactly("a'b\\n", "c\\n");
    }

    @ParameterizedTest
    @ValueSource(strings = {"\"a", "'a", "\"a\"b", "'a''b'", "\"a\\\"", "\"a\\"})
    void refusesUnbalancedQuotes(String line) {
        assertThat(Words.split(Bytes.of(line))).isNull();
    }

    private static List<String> split(String line) {
        return requireNonNull(Words.split(Bytes.of(line))).stream()
                .map(Bytes::toString)
                .toList();
    }
}
