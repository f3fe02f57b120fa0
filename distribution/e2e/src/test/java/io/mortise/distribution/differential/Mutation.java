package io.mortise.distribution.differential;

import io.mortise.client.ByteString;
import io.mortise.client.Request;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;

/** Spoils a valid request as a user might: a word missing, doubled, misplaced, in lower case or plain wrong. */
final class Mutation {
    private static final List<List<ByteString>> AWKWARD_WORDS = List.of(
            Placeholders.EDGE_INTEGERS,
            Placeholders.EDGE_FLOATS,
            Placeholders.MALFORMED_NUMBERS,
            Placeholders.ODD_STRINGS);

    private Mutation() {}

    /** Makes one change, or sometimes two, which shows which of two faults a server reports first. */
    static Request of(Request valid, SeededRandom dice) {
        List<ByteString> words = new ArrayList<>(valid.arguments());
        for (int changes = dice.percent(80) ? 1 : 2; changes > 0; changes--) {
            if (words.size() == 1) {
                words.add(awkwardArgument(dice));
            } else {
                change(words, dice);
            }
        }
        return new Request(words);
    }

    private static void change(List<ByteString> words, SeededRandom dice) {
        int last = words.size() - 1;
        int index = dice.between(1, last);
        switch (dice.between(0, 9)) {
            case 0 -> words.remove(index);
            case 1 -> words.subList(index, words.size()).clear();
            case 2 -> words.add(dice.between(1, last + 1), awkwardArgument(dice));
            case 3 -> words.addAll(List.copyOf(words.subList(index, dice.between(index, last) + 1)));
            case 4 -> Collections.swap(words, index, dice.between(1, last));
            case 5 -> words.replaceAll(Mutation::keywordInLowerCase);
            case 6 -> words.set(index, awkwardArgument(dice));
            default -> words.set(indexOfNumber(words, dice, index), awkwardArgument(dice));
        }
    }

    private static int indexOfNumber(List<ByteString> words, SeededRandom dice, int otherwise) {
        List<Integer> numbers = IntStream.range(1, words.size())
                .filter(index -> DecimalArguments.parse(words.get(index)).isPresent())
                .boxed()
                .toList();
        return numbers.isEmpty() ? otherwise : dice.pick(numbers);
    }

    private static ByteString keywordInLowerCase(ByteString word) {
        return word.text().matches("[A-Z_]{2,}") ? ByteString.of(word.text().toLowerCase(Locale.ROOT)) : word;
    }

    private static ByteString awkwardArgument(SeededRandom dice) {
        return dice.pick(dice.pick(AWKWARD_WORDS));
    }
}
