package io.mortise.scripting.library;

import io.mortise.lua.library.Library;
import io.mortise.lua.runtime.Builtin;
import io.mortise.lua.runtime.Invocation;
import io.mortise.lua.runtime.LuaString;
import java.util.HexFormat;
import java.util.function.IntBinaryOperator;
import java.util.function.IntUnaryOperator;

/** {@code bit}: operations on numbers as signed 32-bit integers. */
public final class BitLibrary {

    /** Adding this leaves a number, rounded, in the low bits of the sum. */
    private static final double ROUNDER = 0x1.8p52;

    private BitLibrary() {}

    public static Library create() {
        return new Library()
                .function("tobit", unary(bits -> bits))
                .function("bnot", unary(bits -> ~bits))
                .function("bswap", unary(Integer::reverseBytes))
                .function("band", fold((left, right) -> left & right))
                .function("bor", fold((left, right) -> left | right))
                .function("bxor", fold((left, right) -> left ^ right))
                .function("lshift", binary((bits, distance) -> bits << distance))
                .function("rshift", binary((bits, distance) -> bits >>> distance))
                .function("arshift", binary((bits, distance) -> bits >> distance))
                .function("rol", binary(Integer::rotateLeft))
                .function("ror", binary(Integer::rotateRight))
                .function("tohex", BitLibrary::toHex);
    }

    private static Builtin.Body unary(IntUnaryOperator operator) {
        return call -> call.result(operator.applyAsInt(bits(call, 1)));
    }

    private static Builtin.Body binary(IntBinaryOperator operator) {
        return call -> call.result(operator.applyAsInt(bits(call, 1), bits(call, 2)));
    }

    private static Builtin.Body fold(IntBinaryOperator operator) {
        return call -> {
            int bits = bits(call, 1);
            for (int position = call.count(); position > 1; position--) {
                bits = operator.applyAsInt(bits, bits(call, position));
            }
            return call.result(bits);
        };
    }

    /** A negative number of digits asks for upper case. */
    private static int toHex(Invocation call) {
        int bits = bits(call, 1);
        long digits = call.count() < 2 ? 8 : bits(call, 2);
        HexFormat format = digits < 0 ? HexFormat.of().withUpperCase() : HexFormat.of();
        return call.result(LuaString.of(format.toHexDigits(bits, (int) Math.min(8, Math.abs(digits)))));
    }

    private static int bits(Invocation call, int position) {
        return (int) Double.doubleToRawLongBits(call.number(position) + ROUNDER);
    }
}
