package io.mortise.distribution.differential;

import io.mortise.client.ByteString;
import java.util.OptionalDouble;
import java.util.regex.Pattern;

/** Recognises the words that are decimal numbers. */
final class DecimalArguments {
    private static final Pattern DECIMAL = Pattern.compile("[+-]?(\\d+\\.?\\d*|\\.\\d+)([eE][+-]?\\d+)?");

    private DecimalArguments() {}

    static OptionalDouble parse(ByteString word) {
        String text = word.text();
        return DECIMAL.matcher(text).matches() ? OptionalDouble.of(Double.parseDouble(text)) : OptionalDouble.empty();
    }
}
