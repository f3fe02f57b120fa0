package io.mortise.lua.library;

import io.mortise.lua.runtime.Builtin;
import io.mortise.lua.runtime.Invocation;
import io.mortise.lua.syntax.Operator;
import java.util.function.DoubleBinaryOperator;
import java.util.function.DoubleUnaryOperator;

/** The table {@code math}. */
public final class MathLibrary {
    private static final double RADIANS_PER_DEGREE = Math.PI / 180;

    private MathLibrary() {}

    public static Library create() {
        return new Library()
                .number("pi", Math.PI)
                .number("huge", Double.POSITIVE_INFINITY)
                .function("abs", call -> call.result(Math.abs(call.number(1))))
                .function("ceil", call -> call.result(Math.ceil(call.number(1))))
                .function("floor", call -> call.result(Math.floor(call.number(1))))
                .function("sqrt", unary(Math::sqrt))
                .function("exp", unary(Math::exp))
                .function("log", unary(Math::log))
                .function("log10", unary(Math::log10))
                .function("sin", unary(Math::sin))
                .function("cos", unary(Math::cos))
                .function("tan", unary(Math::tan))
                .function("asin", unary(Math::asin))
                .function("acos", unary(Math::acos))
                .function("atan", unary(Math::atan))
                .function("sinh", unary(Math::sinh))
                .function("cosh", unary(Math::cosh))
                .function("tanh", unary(Math::tanh))
                .function("deg", unary(radians -> radians / RADIANS_PER_DEGREE))
                .function("rad", unary(degrees -> degrees * RADIANS_PER_DEGREE))
                .function("atan2", binary(Math::atan2))
                .function("pow", binary(Operator.POWER::apply))
                .function("fmod", binary((dividend, divisor) -> dividend % divisor))
                .function("mod", binary((dividend, divisor) -> dividend % divisor))
                .function("ldexp", MathLibrary::scale)
                .function("frexp", MathLibrary::splitExponent)
                .function("modf", MathLibrary::splitFraction)
                .function("min", fold((least, number) -> number < least ? number : least))
                .function("max", fold((most, number) -> number > most ? number : most))
                .function("random", call -> RandomNumbers.of(call).next(call))
                .function("randomseed", call -> RandomNumbers.of(call).seed(call));
    }

    private static Builtin.Body unary(DoubleUnaryOperator function) {
        return call -> call.result(function.applyAsDouble(call.number(1)));
    }

    /** The second argument is checked first, as C Lua does when GCC has compiled it. */
    private static Builtin.Body binary(DoubleBinaryOperator function) {
        return call -> {
            double second = call.number(2);
            return call.result(function.applyAsDouble(call.number(1), second));
        };
    }

    private static Builtin.Body fold(DoubleBinaryOperator function) {
        return call -> {
            double result = call.number(1);
            for (int position = 2; position <= call.count(); position++) {
                result = function.applyAsDouble(result, call.number(position));
            }
            return call.result(result);
        };
    }

    private static int scale(Invocation call) {
        int exponent = call.integer(2);
        return call.result(Math.scalb(call.number(1), exponent));
    }

    private static int splitExponent(Invocation call) {
        double number = call.number(1);
        int exponent = 0;
        if (number != 0 && Double.isFinite(number)) {
            int shift = Math.abs(number) < Double.MIN_NORMAL ? Long.SIZE : 0;
            exponent = Math.getExponent(Math.scalb(number, shift)) + 1 - shift;
        }
        call.push(Math.scalb(number, -exponent));
        call.push((double) exponent);
        return 2;
    }

    private static int splitFraction(Invocation call) {
        double number = call.number(1);
        double whole = number < 0 ? Math.ceil(number) : Math.floor(number);
        call.push(whole);
        call.push(Math.copySign(Double.isInfinite(number) ? 0 : number - whole, number));
        return 2;
    }
}
