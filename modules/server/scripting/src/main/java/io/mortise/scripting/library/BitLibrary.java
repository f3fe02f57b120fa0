package io.mortise.scripting.library;

import static java.util.Map.entry;

import io.mortise.api.bytes.Bytes;
import io.mortise.scripting.lua.Builtin;
import io.mortise.scripting.lua.LuaStack;
import io.mortise.scripting.lua.Namespace;
import java.util.HexFormat;
import java.util.Map;
import java.util.function.IntBinaryOperator;
import java.util.function.IntUnaryOperator;

/** {@code bit}: operations on numbers as signed 32-bit integers. */
public final class BitLibrary {

    /** Adding this leaves a number, rounded, in the low bits of the sum. */
    private static final double ROUNDER = 0x1.8p52;

    private BitLibrary() {}

    public static Namespace namespace() {
        return new Namespace(
                "bit",
                Map.ofEntries(
                        entry("tobit", unary(bits -> bits)),
                        entry("bnot", unary(bits -> ~bits)),
                        entry("bswap", unary(Integer::reverseBytes)),
                        entry("band", fold((left, right) -> left & right)),
                        entry("bor", fold((left, right) -> left | right)),
                        entry("bxor", fold((left, right) -> left ^ right)),
                        entry("lshift", binary((bits, distance) -> bits << distance)),
                        entry("rshift", binary((bits, distance) -> bits >>> distance)),
                        entry("arshift", binary((bits, distance) -> bits >> distance)),
                        entry("rol", binary(Integer::rotateLeft)),
                        entry("ror", binary(Integer::rotateRight)),
                        entry("tohex", BitLibrary::toHex)));
    }

    private static Builtin unary(IntUnaryOperator operator) {
        return stack -> result(stack, operator.applyAsInt(bits(stack, 1)));
    }

    private static Builtin binary(IntBinaryOperator operator) {
        return stack -> result(stack, operator.applyAsInt(bits(stack, 1), bits(stack, 2)));
    }

    private static Builtin fold(IntBinaryOperator operator) {
        return stack -> {
            int bits = bits(stack, 1);
            for (int position = stack.size(); position > 1; position--) {
                bits = operator.applyAsInt(bits, bits(stack, position));
            }
            return result(stack, bits);
        };
    }

    /** A negative number of digits asks for upper case. */
    private static int toHex(LuaStack stack) {
        int bits = bits(stack, 1);
        long digits = stack.size() < 2 ? 8 : bits(stack, 2);
        HexFormat format = digits < 0 ? HexFormat.of().withUpperCase() : HexFormat.of();
        stack.push(Bytes.of(format.toHexDigits(bits, (int) Math.min(8, Math.abs(digits)))));
        return 1;
    }

    private static int bits(LuaStack stack, int position) {
        return (int) Double.doubleToRawLongBits(stack.numberArgument(position) + ROUNDER);
    }

    private static int result(LuaStack stack, int bits) {
        stack.push(bits);
        return 1;
    }
}
