package io.mortise.lua.library;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.mortise.lua.number.Casts;
import io.mortise.lua.number.NumberFormatter;
import io.mortise.lua.runtime.Invocation;
import io.mortise.lua.runtime.LuaString;
import java.util.Arrays;
import java.util.Locale;

/** One call of {@code string.format}. */
final class StringFormatter {
    private static final String FLAGS = "-+ #0";

    /** Without a precision, a string of this length is copied whole. A shorter one ends at a zero byte, as in C. */
    private static final int LONG_STRING = 100;

    private final Invocation call;
    private final LuaString format;
    private final LuaBuffer output;
    private int position;
    private int argument = 1;

    // The directive that is being written. The precision is -1 if there is none.
    private String flags = "";
    private int width;
    private int precision;

    StringFormatter(Invocation call) {
        this.call = call;
        this.format = call.string(1);
        this.output = new LuaBuffer(call.interpreter());
    }

    int format() {
        while (position < format.length()) {
            int character = take();
            if (character != '%') {
                output.add(character);
            } else if (peek() == '%') {
                output.add(take());
            } else if (++argument > call.count()) {
                throw call.argumentError(argument, "no value");
            } else {
                readModifiers();
                write((char) take());
            }
        }
        return call.result(output.toLuaString());
    }

    private void readModifiers() {
        int start = position;
        while (FLAGS.indexOf(peek()) >= 0) {
            position++;
        }
        if (position - start > FLAGS.length()) {
            throw call.error("invalid format (repeated flags)");
        }
        flags = position == start ? "" : new String(format.bytes(), start, position - start, ISO_8859_1);
        width = readTwoDigits();
        precision = -1;
        if (peek() == '.') {
            position++;
            precision = readTwoDigits();
        }
        if (isAtDigit()) {
            throw call.error("invalid format (width or precision too long)");
        }
    }

    private int readTwoDigits() {
        int number = isAtDigit() ? take() - '0' : 0;
        return isAtDigit() ? 10 * number + take() - '0' : number;
    }

    private void write(char conversion) {
        call.interpreter().work(8);
        switch (conversion) {
            case 'c' -> writeCharacter(call.number(argument));
            case 'd', 'i' -> {
                long number = call.longInteger(argument);
                writeInteger(sign(number < 0), Long.toUnsignedString(Math.abs(number)));
            }
            case 'o', 'u', 'x', 'X' -> writeUnsigned(conversion, Casts.toUnsigned(call.number(argument)));
            case 'e', 'E', 'f', 'g', 'G' -> writeFloat(conversion, call.number(argument));
            case 'q' -> writeQuoted(call.string(argument));
            case 's' -> writeString(call.string(argument));
            default -> throw call.error("invalid option '%" + (conversion == 0 ? "" : conversion) + "' to 'format'");
        }
    }

    /** As in C, a number beyond an {@code int} gives a zero byte, and that ends the field. */
    private void writeCharacter(double number) {
        int code = Math.abs(number) < 0x1p31 ? (int) number & 0xff : 0;
        if (code != 0) {
            pad("", String.valueOf((char) code), false);
        } else if (!has('-')) {
            output.add(" ".repeat(Math.max(0, width - 1)));
        }
    }

    private void writeUnsigned(char conversion, long number) {
        String digits = Long.toUnsignedString(number, conversion == 'o' ? 8 : conversion == 'u' ? 10 : 16);
        if (conversion == 'o' && has('#') && (number != 0 || precision == 0) && precision <= digits.length()) {
            pad("", number == 0 ? "0" : "0" + digits, precision < 0);
        } else {
            boolean prefixed = has('#') && number != 0 && (conversion == 'x' || conversion == 'X');
            writeInteger(
                    prefixed ? "0" + conversion : "", conversion == 'X' ? digits.toUpperCase(Locale.ROOT) : digits);
        }
    }

    private void writeInteger(String prefix, String digits) {
        String shown = precision == 0 && digits.equals("0") ? "" : digits;
        pad(prefix, "0".repeat(Math.max(0, precision - shown.length())) + shown, precision < 0);
    }

    private void writeFloat(char conversion, double number) {
        int digits = precision < 0 ? 6 : precision;
        String text = !Double.isFinite(number)
                ? NumberFormatter.nonFinite(number)
                : switch (conversion) {
                    case 'f' -> NumberFormatter.fixed(Math.abs(number), digits, has('#'));
                    case 'e', 'E' -> NumberFormatter.scientific(Math.abs(number), digits, has('#'));
                    default -> NumberFormatter.general(Math.abs(number), digits, has('#'));
                };
        pad(
                sign(NumberFormatter.isNegative(number)),
                Character.isUpperCase(conversion) ? text.toUpperCase(Locale.ROOT) : text,
                Double.isFinite(number));
    }

    private void writeString(LuaString string) {
        if (precision < 0 && string.length() >= LONG_STRING) {
            output.add(string.bytes());
        } else {
            int length = Math.min(string.length(), precision < 0 ? LONG_STRING : precision);
            pad("", LuaString.wrap(Arrays.copyOf(string.bytes(), length)).toCString(), false);
        }
    }

    private void writeQuoted(LuaString string) {
        output.add('"');
        for (byte character : string.bytes()) {
            switch (character) {
                case '"', '\\', '\n' -> output.add("\\" + (char) character);
                case '\r' -> output.add("\\r");
                case 0 -> output.add("\\000");
                default -> output.add(character);
            }
        }
        output.add('"');
    }

    private void pad(String prefix, String body, boolean mayUseZeros) {
        int missing = Math.max(0, width - prefix.length() - body.length());
        boolean usesZeros = mayUseZeros && has('0') && !has('-');
        output.add(" ".repeat(usesZeros || has('-') ? 0 : missing));
        output.add(prefix);
        output.add("0".repeat(usesZeros ? missing : 0));
        output.add(body);
        output.add(" ".repeat(has('-') ? missing : 0));
    }

    private String sign(boolean isNegative) {
        return isNegative ? "-" : has('+') ? "+" : has(' ') ? " " : "";
    }

    private boolean has(char flag) {
        return flags.indexOf(flag) >= 0;
    }

    private boolean isAtDigit() {
        return peek() >= '0' && peek() <= '9';
    }

    private int peek() {
        return position < format.length() ? format.at(position) : 0;
    }

    private int take() {
        int character = peek();
        position++;
        return character;
    }
}
