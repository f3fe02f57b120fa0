package io.mortise.api.bytes;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import org.junit.jupiter.api.Test;

class BytesTest {
    private final byte[] array = {'<', 'a', 'B', 'a', '>'};
    private final Bytes view = Bytes.wrap(array, 1, 3);

    @Test
    void aViewEqualsTheSameBytesElsewhere() {
        assertThat(view)
                .isEqualTo(Bytes.of("aBa"))
                .hasSameHashCodeAs(Bytes.of("aBa"))
                .isNotEqualTo(Bytes.of("aB"));
    }

    @Test
    void everyByteOfARangeIsComparedAndNoneBesideIt() {
        for (int length = 0; length <= 40; length++) {
            Bytes zeros = Bytes.wrap(new byte[length]);
            for (int changed = 0; changed < length + 2; changed++) {
                byte[] padded = new byte[length + 2];
                padded[changed] = 1;
                boolean isBeside = changed == 0 || changed == length + 1;
                assertThat(zeros.equalsRange(padded, 1, length)).isEqualTo(isBeside);
                assertThat(Bytes.wrap(padded, 1, length).equals(zeros)).isEqualTo(isBeside);
            }
        }
    }

    @Test
    void ordersAsUnsignedWithPrefixesFirst() {
        assertThat(List.of(Bytes.EMPTY, Bytes.of("a"), view, Bytes.wrap(new byte[] {(byte) 0x80})))
                .isSorted();
    }

    @Test
    void neverReachesOutsideItsView() {
        assertThat(view.slice(1, 3)).hasToString("Ba");
        assertThat(view.indexOf('a', 1)).isEqualTo(2);
        assertThat(view.indexOf('>', 0)).isEqualTo(-1);
        assertThat(view.startsWith(Bytes.of("aB"))).isTrue();
        assertThat(view.startsWith(Bytes.of("aBa>"))).isFalse();
        assertThatThrownBy(() -> view.at(3)).isInstanceOf(IndexOutOfBoundsException.class);
        assertThatThrownBy(() -> view.slice(0, 4)).isInstanceOf(IndexOutOfBoundsException.class);
    }

    @Test
    void aCopyOutlivesChangesToTheArray() {
        Bytes copy = view.copy();
        array[1] = 'x';
        assertThat(view).hasToString("xBa");
        assertThat(copy).hasToString("aBa");
    }

    @Test
    void onlyLettersHaveTwoCases() {
        assertThat(view.is("AbA")).isTrue();
        assertThat(view.is("AB")).isFalse();
        assertThat(Bytes.of("[").is("{")).isFalse();
    }
}
