package io.mortise.vectorsets.filter;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.bytes.Doubles;
import java.util.List;

/** How values are converted and compared. True and false are the numbers 1 and 0. */
final class Values {

    static final Object NULL = new Object();
    static final Double TRUE = 1.0;
    static final Double FALSE = 0.0;

    private Values() {}

    static Double of(boolean truth) {
        return truth ? TRUE : FALSE;
    }

    static boolean isTrue(Object value) {
        if (value instanceof Double number) {
            return number != 0;
        }
        return value instanceof Bytes string ? !string.isEmpty() : value instanceof List;
    }

    /** Whatever is neither a number nor the text of one counts as 0. */
    static double number(Object value) {
        if (value instanceof Bytes string) {
            double parsed = Doubles.parseSaturating(string);
            return Double.isNaN(parsed) ? 0 : parsed;
        }
        return value instanceof Double number ? number : 0;
    }

    /** Two strings are compared as text, null equals only itself, and all else is compared as numbers. */
    static boolean areEqual(Object one, Object other) {
        if (NULL.equals(one) || NULL.equals(other) || (one instanceof Bytes && other instanceof Bytes)) {
            return one.equals(other);
        }
        return number(one) == number(other);
    }

    /** Whether a list has the value, or a string has it as a part. */
    static boolean contains(Object whole, Object value) {
        if (whole instanceof List<?> list) {
            for (Object element : list) {
                if (areEqual(value, element)) {
                    return true;
                }
            }
        } else if (whole instanceof Bytes text && value instanceof Bytes part) {
            for (int start = 0; start <= text.length() - part.length(); start++) {
                if (part.equalsRange(text.array(), text.offset() + start, part.length())) {
                    return true;
                }
            }
        }
        return false;
    }
}
