package io.mortise.api.bytes;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The expected matches are those of KEYS in Redis 7.4.7. */
class GlobTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            h?llo | hello | true
            h?llo | hllo | false
            h*o | ho | true
            *ab | aab | true
            a**b* | ab | true
            a*b | abc | false
            Hello | hello | false
            [a-c]x | bx | true
            [c-a] | b | true
            [^a] | a | false
            [^a] | b | true
            [ab | b | true
            [] | a | false
            [^] | a | true
            [\\]] | ] | true
            [a-] | _ | true
            a\\* | a* | true
            a\\* | ab | false
            a\\ | a\\ | true
            a.c | abc | false
            """)
    void matchesAsRedisDoes(String pattern, String text, boolean matches) {
        assertThat(Glob.matches(Bytes.of(pattern), Bytes.of(text))).isEqualTo(matches);
    }

    @Test
    void onlyTheEmptyPatternMatchesTheEmptyText() {
        assertThat(Glob.matches(Bytes.EMPTY, Bytes.EMPTY)).isTrue();
        assertThat(Glob.matches(Bytes.of("**"), Bytes.EMPTY)).isFalse();
    }

    @Test
    void manyStarsNeedNoRecursion() {
        Bytes text = Bytes.of("a".repeat(50_000));
        assertThat(Glob.matches(Bytes.of("*a".repeat(50_000)), text)).isTrue();
        assertThat(Glob.matches(Bytes.of("a*".repeat(50) + "b"), text)).isFalse();
    }

    @Test
    void ignoresCaseOnRequest() {
        assertThat(Glob.matchesIgnoringCase(Bytes.of("[A-C]x*"), Bytes.of("bXy")))
                .isTrue();
    }
}
