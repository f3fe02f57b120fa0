package io.mortise.search.query;

import io.mortise.api.bytes.Bytes;
import io.mortise.search.schema.Field;
import io.mortise.search.schema.FieldType;
import io.mortise.search.text.Text;
import io.mortise.search.text.TextScanner;
import io.mortise.search.text.Tokenizer;
import org.jspecify.annotations.Nullable;

/** Reads the words, numbers, parameters and field names of a query. */
final class QueryScanner {

    /** Other punctuation only separates words. */
    private static final String OPERATORS = "(){}[]|-~:;%*\"'@$";

    final TextScanner text;
    final QueryOptions options;

    QueryScanner(String query, QueryOptions options) {
        this.text = new TextScanner(query);
        this.options = options;
    }

    static boolean isWordPart(int character) {
        return character > ' ' && !Tokenizer.isSeparator((char) character);
    }

    boolean isFirstDialect() {
        return options.dialect() == 1;
    }

    /** Skips to the next word or operator, and returns its first character. */
    int next() {
        while (text.peek() != TextScanner.END
                && !isWordPart(text.peek())
                && !text.isAt("=>")
                && (OPERATORS.indexOf(text.peek()) < 0
                        || (text.peek() == '\'' && (isFirstDialect() || !text.isQuoteClosed())))) {
            text.take();
        }
        return text.peek();
    }

    /** Whether a word or a parameter is next. A negative number is a word. */
    boolean isAtWord() {
        return isWordPart(text.peek()) || text.peek() == '$' || isAtNegativeNumber();
    }

    boolean isAtNegativeNumber() {
        int length = 1;
        while (text.peek() == '-' && Character.isDigit(text.peek(length))) {
            length++;
        }
        return length > 1 && !isWordPart(text.peek(length));
    }

    String word() {
        if (text.peek() == '$') {
            return Text.decode(parameter());
        }
        return isAtNegativeNumber() ? text.take() + name() : name();
    }

    String name() {
        String name = text.takeWhile(QueryScanner::isWordPart);
        if (name.isEmpty()) {
            throw text.syntaxError();
        }
        return name;
    }

    Bytes parameter() {
        text.skipSpace();
        int start = text.position();
        if (isFirstDialect()) {
            throw text.error("Syntax error: a parameter needs DIALECT 2");
        }
        text.expect("$");
        String name = name();
        Bytes value = options.parameters().get(name);
        if (value == null) {
            throw text.errorAt(start, "No such parameter `" + Text.excerpt(name) + "`");
        }
        text.countParameter(start, value.length());
        return value;
    }

    /** Reads a parameter's value, or else the text up to a space or a closing bracket. */
    String value() {
        text.skipSpace();
        if (text.peek() == '$') {
            return Text.decode(parameter());
        }
        String value = text.takeWhile(character -> character > ' ' && "])},;|=".indexOf(character) < 0);
        if (value.isEmpty()) {
            throw text.syntaxError();
        }
        return value;
    }

    double number() {
        text.skipSpace();
        int start = text.position();
        boolean negated = text.peek(1) == '$' && (text.peek() == '-' || text.peek() == '+') && text.take() == '-';
        double number = Text.number(value());
        if (Double.isNaN(number)) {
            throw text.errorAt(start, "Syntax error: expected a number");
        }
        return negated ? -number : number;
    }

    int integer(int least, int most) {
        int start = text.position();
        double number = number();
        if (number < least || number != Math.rint(number)) {
            throw text.errorAt(start, "Syntax error: expected an integer of at least " + least);
        }
        return (int) Math.min(number, most);
    }

    /** Reads a field's name, after its {@code @}. Dialect 1 takes an unknown field for one that no document has. */
    @Nullable
    Field field() {
        int start = text.position();
        Field field = options.schema.field(name());
        if (field == null && !isFirstDialect()) {
            throw text.errorAt(start, "Unknown field");
        }
        return field;
    }

    /** Returns whether the field has that type. From dialect 2 on, another type is an error. */
    boolean hasType(@Nullable Field field, FieldType type) {
        if (field != null && field.type() != type && !isFirstDialect()) {
            throw text.error(
                    "Syntax error: expected a " + type + " field, but `" + field.name() + "` is " + field.type() + ",");
        }
        return field != null && field.type() == type;
    }

    /** Quotes the characters that have a meaning in a wildcard pattern. */
    static String literal(String word) {
        return word.replace("\\", "\\\\").replace("*", "\\*").replace("?", "\\?");
    }
}
