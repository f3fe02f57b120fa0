package io.mortise.search.text;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.bytes.Doubles;
import java.io.ByteArrayOutputStream;
import java.math.BigDecimal;
import java.math.MathContext;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharsetDecoder;
import java.nio.charset.StandardCharsets;
import java.util.Locale;

/**
 * Converts between bytes and strings without loss. Valid UTF-8 becomes its characters. Any other byte becomes a lone low
 * surrogate, which UTF-8 cannot produce, so binary tags and values stay distinct and come back unchanged.
 */
public final class Text {

    private static final int FIRST_ESCAPE = 0xdc00;
    private static final int LONGEST_QUOTE = 60;
    private static final MathContext REPLY_DIGITS = new MathContext(12);

    private Text() {}

    public static String decode(Bytes bytes) {
        String text = bytes.toString();
        if (text.indexOf('\ufffd') < 0) {
            return text;
        }
        CharsetDecoder decoder = StandardCharsets.UTF_8.newDecoder();
        ByteBuffer input = ByteBuffer.wrap(bytes.array(), bytes.offset(), bytes.length());
        CharBuffer output = CharBuffer.allocate(bytes.length());
        while (decoder.decode(input, output, true).isError()) {
            output.put((char) (FIRST_ESCAPE + Byte.toUnsignedInt(input.get())));
        }
        return output.flip().toString();
    }

    public static Bytes encode(String text) {
        ByteArrayOutputStream bytes = null;
        int start = 0;
        for (int index = 0; index < text.length(); index++) {
            if (Character.isLowSurrogate(text.charAt(index))
                    && (index == 0 || !Character.isHighSurrogate(text.charAt(index - 1)))) {
                bytes = bytes == null ? new ByteArrayOutputStream() : bytes;
                bytes.writeBytes(text.substring(start, index).getBytes(StandardCharsets.UTF_8));
                bytes.write(text.charAt(index) - FIRST_ESCAPE);
                start = index + 1;
            }
        }
        if (bytes == null) {
            return Bytes.of(text);
        }
        bytes.writeBytes(text.substring(start).getBytes(StandardCharsets.UTF_8));
        return Bytes.wrap(bytes.toByteArray());
    }

    public static String lower(String text) {
        return text.toLowerCase(Locale.ROOT);
    }

    /** The start of a client's text, short enough for an error message. */
    public static String excerpt(String text) {
        return text.length() <= LONGEST_QUOTE ? text : text.substring(0, LONGEST_QUOTE) + "...";
    }

    /** Returns NaN if the text is no number. */
    public static double number(String text) {
        return Doubles.parse(Bytes.of(text));
    }

    /** Formats a whole number with all its digits, and any other as C's {@code %.12g} does. */
    public static String format(double number) {
        if (!Double.isFinite(number)) {
            return Double.isNaN(number) ? "nan" : number > 0 ? "inf" : "-inf";
        }
        if (number == Math.rint(number) && Math.abs(number) < 0x1p63) {
            return Long.toString((long) number);
        }
        BigDecimal rounded = new BigDecimal(number).round(REPLY_DIGITS).stripTrailingZeros();
        int exponent = rounded.precision() - rounded.scale() - 1;
        return exponent >= -4 && exponent < REPLY_DIGITS.getPrecision()
                ? rounded.toPlainString()
                : rounded.movePointLeft(exponent).toPlainString() + String.format(Locale.ROOT, "e%+03d", exponent);
    }
}
