package io.mortise.lua.runtime;

import io.mortise.lua.number.NumberFormatter;
import io.mortise.lua.number.NumberParser;
import java.util.HexFormat;
import org.jspecify.annotations.Nullable;

/**
 * What holds for values of every type.
 *
 * <p>Registers, cells and tables keep a number unboxed. Each has a {@code double} beside a reference: the double is the
 * value unless it is NaN, and otherwise the reference is. So arithmetic needs no test of its operands. If its result is
 * not NaN, both were numbers. The number NaN itself is kept as a {@code Double}.
 */
public final class Values {
    private Values() {}

    /** Whether the value is neither nil nor false. */
    public static boolean isTrue(@Nullable Object value) {
        return value instanceof Boolean truth ? truth : value != null;
    }

    /** Equality without metamethods. */
    public static boolean rawEquals(@Nullable Object left, @Nullable Object right) {
        if (left instanceof Double number) {
            return right instanceof Double other && number.doubleValue() == other.doubleValue();
        }
        return left == right || (left instanceof LuaString string && string.equals(right));
    }

    /** The number that the value is, or that a string spells; or null. */
    public static @Nullable Double toNumber(@Nullable Object value) {
        if (value instanceof LuaString string) {
            return NumberParser.parse(string.bytes());
        }
        return value instanceof Double number ? number : null;
    }

    /** The string that the value is, or that spells a number; or null. */
    public static @Nullable LuaString toText(@Nullable Object value) {
        if (value instanceof Double number) {
            return LuaString.wrap(NumberFormatter.format(number));
        }
        return value instanceof LuaString string ? string : null;
    }

    /** Whether the value is a string or a number. */
    public static boolean isText(@Nullable Object value) {
        return value instanceof LuaString || value instanceof Double;
    }

    /** What the function {@code type} returns. */
    public static String typeName(@Nullable Object value) {
        if (value == null) {
            return "nil";
        } else if (value instanceof HeapObject object) {
            return object.typeName();
        } else if (value instanceof Double) {
            return "number";
        }
        return value instanceof Boolean ? "boolean" : "userdata";
    }

    /** What the function {@code tostring} returns for a value without a metamethod. */
    public static LuaString describe(@Nullable Object value) {
        LuaString text = toText(value);
        if (text != null) {
            return text;
        }
        if (value == null || value instanceof Boolean) {
            return LuaString.of(value == null ? "nil" : value.toString());
        }
        String address = value instanceof Userdata userdata
                ? userdata.address()
                : "0x" + HexFormat.of().toHexDigits(System.identityHashCode(value));
        return LuaString.of(typeName(value) + ": " + address);
    }

    static double unbox(@Nullable Object value) {
        return value instanceof Double number ? number : Double.NaN;
    }

    static @Nullable Object box(double number, @Nullable Object reference) {
        return Double.isNaN(number) ? reference : (Object) number;
    }
}
