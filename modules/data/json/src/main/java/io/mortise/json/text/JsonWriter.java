package io.mortise.json.text;

import com.fasterxml.jackson.core.io.schubfach.DoubleToDecimal;
import io.mortise.api.bytes.Bytes;
import io.mortise.json.tree.ByteBuilder;
import io.mortise.json.tree.Limits;
import io.mortise.json.tree.Node;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** Writes values as JSON text. */
public final class JsonWriter {

    private static final Bytes NULL = Bytes.of("null");
    private static final Bytes TRUE = Bytes.of("true");
    private static final Bytes FALSE = Bytes.of("false");
    private static final Bytes ZERO = Bytes.of("0.0");

    /** A double is printed without an exponent if its point lies within these bounds, counted from its first digit. */
    private static final int MIN_PLAIN_POINT = -4;

    private static final int MAX_PLAIN_POINT = 16;

    private final Layout layout;
    private final boolean compact;
    private final ByteBuilder out;
    private int depth;

    /** A writer with no text yet. */
    public JsonWriter(Layout layout, Limits limits) {
        this.layout = layout;
        this.compact = layout.indent.isEmpty() && layout.newline.isEmpty();
        this.out = new ByteBuilder(128, limits);
    }

    /** The text of one value, without white space. */
    public static Bytes textOf(Node value, Limits limits) {
        return new JsonWriter(Layout.COMPACT, limits).value(value).text();
    }

    /** The text so far. */
    public Bytes text() {
        return out.bytes();
    }

    /** Writes a value. Java's null stands for JSON's. */
    public JsonWriter value(@Nullable Node value) {
        if (value == null) {
            out.add(NULL);
            return this;
        }
        switch (value.kind()) {
            case NULL -> out.add(NULL);
            case BOOLEAN -> out.add(value.isTrue() ? TRUE : FALSE);
            case INTEGER -> out.addDigits(value.asLong());
            case UNSIGNED -> out.add(Bytes.of(Long.toUnsignedString(value.asLong())));
            case DOUBLE -> number(value);
            case STRING -> string(value.asString());
            case ARRAY -> container(value, '[', ']');
            case OBJECT -> container(value, '{', '}');
        }
        return this;
    }

    /** Writes an array of the values. */
    public JsonWriter array(List<? extends @Nullable Node> values) {
        open('[');
        for (int index = 0; index < values.size(); index++) {
            separate(index);
            value(values.get(index));
        }
        return close(']', values.size());
    }

    /** Writes an object, and has the action write each member's value. */
    public <T> JsonWriter object(Map<Bytes, T> members, BiConsumer<JsonWriter, T> action) {
        open('{');
        int index = 0;
        for (Map.Entry<Bytes, T> member : members.entrySet()) {
            separate(index++);
            name(member.getKey());
            action.accept(this, member.getValue());
        }
        return close('}', index);
    }

    private void container(Node container, char opening, char closing) {
        open(opening);
        for (Node child = container.child(0); child != null; child = child.next()) {
            separate(child.index());
            if (child.isMember()) {
                name(child.name());
            }
            value(child);
        }
        close(closing, container.size());
    }

    private void open(char bracket) {
        out.add(bracket);
        depth++;
    }

    private void separate(int index) {
        if (index > 0) {
            out.add(',');
        }
        newLine();
    }

    private void name(Bytes name) {
        string(name);
        out.add(':');
        if (!layout.space.isEmpty()) {
            out.add(layout.space);
        }
    }

    private JsonWriter close(char bracket, int count) {
        depth--;
        if (count > 0) {
            newLine();
        }
        out.add(bracket);
        return this;
    }

    private void newLine() {
        if (!compact) {
            out.add(layout.newline);
            for (int level = 0; level < depth; level++) {
                out.add(layout.indent);
            }
        }
    }

    private void string(Bytes content) {
        byte[] array = content.array();
        int end = content.offset() + content.length();
        out.add('"');
        for (int at = content.offset(); at < end; at++) {
            int plainEnd = Utf8.plainEnd(array, at, end);
            out.add(array, at, plainEnd);
            at = plainEnd;
            if (at < end) {
                escape(array[at]);
            }
        }
        out.add('"');
    }

    private void escape(int character) {
        int known = "\"\\\b\f\n\r\t".indexOf(character);
        out.add('\\');
        if (known >= 0) {
            out.add("\"\\bfnrt".charAt(known));
        } else {
            out.add('u').add('0').add('0').add('0' + character / 16).add(Character.forDigit(character % 16, 16));
        }
    }

    private void number(Node value) {
        if (value.isDecimal()) {
            long digits = value.decimalDigits();
            if (digits < 0) {
                out.add('-');
            }
            layOut(Math.abs(digits), value.decimalScale());
            return;
        }
        double number = value.asDouble();
        if (Double.doubleToRawLongBits(number) < 0) {
            out.add('-');
        }
        // The library finds the shortest digits, and gives them in Java's notation, such as 1.5E-7.
        String text = DoubleToDecimal.toString(Math.abs(number));
        int exponentAt = text.indexOf('E');
        int end = exponentAt < 0 ? text.length() : exponentAt;
        long digits = 0;
        for (int index = 0; index < end; index++) {
            digits = text.charAt(index) == '.' ? digits : digits * 10 + (text.charAt(index) - '0');
        }
        int exponent = exponentAt < 0 ? 0 : Integer.parseInt(text, exponentAt + 1, text.length(), 10);
        layOut(digits, end - text.indexOf('.') - 1 - exponent);
    }

    /** Writes {@code digits / 10^scale} in a form such as {@code 12.0}, {@code 0.0012} or {@code 1.2e-7}. */
    private void layOut(long digits, int scale) {
        if (digits == 0) {
            out.add(ZERO);
        } else if (digits % 10 == 0) {
            layOut(digits / 10, scale - 1);
        } else {
            layOut(Bytes.of(digits), scale);
        }
    }

    private void layOut(Bytes digits, int scale) {
        int point = digits.length() - scale;
        if (point < MIN_PLAIN_POINT || point > MAX_PLAIN_POINT) {
            out.add(digits.at(0));
            if (digits.length() > 1) {
                out.add('.').add(digits.slice(1, digits.length()));
            }
            out.add('e').addDigits(point - 1L);
        } else if (point <= 0) {
            out.add('0').add('.');
            zeros(-point).add(digits);
        } else if (scale <= 0) {
            out.add(digits);
            zeros(-scale).add('.').add('0');
        } else {
            out.add(digits.slice(0, point)).add('.').add(digits.slice(point, digits.length()));
        }
    }

    private ByteBuilder zeros(int count) {
        for (int index = 0; index < count; index++) {
            out.add('0');
        }
        return out;
    }

    /**
     * The white space in a text.
     *
     * @param indent starts a line once for each level of nesting
     * @param newline ends a line
     * @param space follows a member's colon
     */
    public record Layout(Bytes indent, Bytes newline, Bytes space) {

        /** No white space at all. */
        public static final Layout COMPACT = new Layout(Bytes.EMPTY, Bytes.EMPTY, Bytes.EMPTY);
    }
}
