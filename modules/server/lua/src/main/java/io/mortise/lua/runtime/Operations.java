package io.mortise.lua.runtime;

import static java.util.Objects.requireNonNull;

import io.mortise.lua.syntax.Operator;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Lua's operators on values of any type, with their conversions, metamethods and errors. */
final class Operations {
    private static final int MAX_METAMETHOD_CHAIN = 100;
    private static final List<Metamethod> ARITHMETIC_EVENTS =
            List.of(Metamethod.ADD, Metamethod.SUB, Metamethod.MUL, Metamethod.DIV, Metamethod.MOD, Metamethod.POW);
    private static final List<Operator> ARITHMETIC_OPERATORS = List.copyOf(EnumSet.range(Operator.ADD, Operator.POWER));

    private Operations() {}

    static @Nullable Object index(Interpreter lua, @Nullable Object container, @Nullable Object key) {
        workOn(lua, key);
        Object current = container;
        for (int step = 0; step < MAX_METAMETHOD_CHAIN; step++) {
            Object value = current instanceof LuaTable table ? table.get(key) : null;
            Object handler = value != null ? null : Metamethod.INDEX.in(lua.metatableOf(current));
            if (handler instanceof LuaFunction) {
                return lua.call(handler, current, key);
            }
            if (handler == null) {
                if (current instanceof LuaTable) {
                    return value;
                }
                throw lua.typeError(current, "index", step == 0 ? 0 : -1);
            }
            current = handler;
        }
        throw lua.error("loop in gettable");
    }

    static void assign(Interpreter lua, @Nullable Object container, @Nullable Object key, @Nullable Object value) {
        workOn(lua, key);
        Object current = container;
        for (int step = 0; step < MAX_METAMETHOD_CHAIN; step++) {
            Object handler = Metamethod.NEWINDEX.in(lua.metatableOf(current));
            if (current instanceof LuaTable table) {
                String refusal = table.refusalOf(key);
                if (refusal != null) {
                    throw lua.error(refusal);
                }
                boolean isRaw = handler == null || table.get(key) != null;
                table.store(requireNonNull(key), isRaw ? value : null); // C Lua reserves the slot in either case.
                if (isRaw) {
                    return;
                }
            } else if (handler == null) {
                throw lua.typeError(current, "index", step == 0 ? 0 : -1);
            }
            if (handler instanceof LuaFunction) {
                lua.call(handler, current, key, value);
                return;
            }
            current = handler;
        }
        throw lua.error("loop in settable");
    }

    /** The operator is counted from 0 for an addition, in the order of the opcodes. */
    static @Nullable Object arithmetic(Interpreter lua, int operator, @Nullable Object left, @Nullable Object right) {
        Double first = lua.toNumber(left);
        Double second = lua.toNumber(right);
        if (first != null && second != null) {
            return ARITHMETIC_OPERATORS.get(operator).apply(first, second);
        }
        Object handler = handlerOfEither(lua, ARITHMETIC_EVENTS.get(operator), left, right);
        if (handler == null) {
            throw lua.typeError(first == null ? left : right, "perform arithmetic on", first == null ? 0 : 1);
        }
        return lua.call(handler, left, right);
    }

    static @Nullable Object negate(Interpreter lua, @Nullable Object operand) {
        Double number = lua.toNumber(operand);
        if (number != null) {
            return -number;
        }
        Object handler = Metamethod.UNM.in(lua.metatableOf(operand));
        if (handler == null) {
            throw lua.typeError(operand, "perform arithmetic on", 0);
        }
        return lua.call(handler, operand, operand);
    }

    /** Joins the values in the slots from the right, each run of strings and numbers in one step. It uses the slots up. */
    static @Nullable Object concatenate(Interpreter lua, CallStack stack, int first, int last) {
        int end = last;
        while (end > first) {
            Object left = stack.get(end - 1);
            Object right = stack.get(end);
            int start = end - 1;
            if (Values.isText(left) && Values.isText(right)) {
                while (start > first && Values.isText(stack.get(start - 1))) {
                    start--;
                }
                stack.set(start, join(lua, stack, start, end));
            } else {
                Object handler = handlerOfEither(lua, Metamethod.CONCAT, left, right);
                if (handler == null) {
                    int culprit = Values.isText(left) ? end : start;
                    throw lua.typeError(stack.get(culprit), "concatenate", culprit - first);
                }
                stack.set(start, lua.call(handler, left, right));
            }
            end = start;
        }
        stack.setNil(first + 1, last + 1);
        return stack.get(first);
    }

    static boolean isEqual(Interpreter lua, @Nullable Object left, @Nullable Object right) {
        workOn(lua, left);
        if (Values.rawEquals(left, right)) {
            return true;
        }
        Object handler = left instanceof LuaTable && right instanceof LuaTable
                ? handlerOfBoth(lua, Metamethod.EQ, left, right)
                : null;
        return handler != null && Values.isTrue(lua.call(handler, left, right));
    }

    static boolean isLess(Interpreter lua, @Nullable Object left, @Nullable Object right) {
        if (left instanceof Double first && right instanceof Double second) {
            return first < second;
        }
        if (left instanceof LuaString first && right instanceof LuaString second) {
            return compare(lua, first, second) < 0;
        }
        Object handler = orderHandler(lua, Metamethod.LT, left, right);
        if (handler == null) {
            throw orderError(lua, left, right);
        }
        return Values.isTrue(lua.call(handler, left, right));
    }

    static boolean isLessOrEqual(Interpreter lua, @Nullable Object left, @Nullable Object right) {
        if (left instanceof Double first && right instanceof Double second) {
            return first <= second;
        }
        if (left instanceof LuaString first && right instanceof LuaString second) {
            return compare(lua, first, second) <= 0;
        }
        Object handler = orderHandler(lua, Metamethod.LE, left, right);
        if (handler != null) {
            return Values.isTrue(lua.call(handler, left, right));
        }
        Object less = orderHandler(lua, Metamethod.LT, right, left);
        if (less == null) {
            throw orderError(lua, left, right);
        }
        return !Values.isTrue(lua.call(less, right, left));
    }

    private static LuaString join(Interpreter lua, CallStack stack, int first, int last) {
        long length = 0;
        for (int slot = first; slot <= last; slot++) {
            LuaString part = requireNonNull(Values.toText(stack.get(slot)));
            stack.set(slot, part);
            length += part.length();
        }
        byte[] joined = lua.newBytes(length);
        for (int slot = first, position = 0; slot <= last; slot++) {
            byte[] part = ((LuaString) requireNonNull(stack.references[slot])).bytes();
            System.arraycopy(part, 0, joined, position, part.length);
            position += part.length;
        }
        lua.work(1);
        return LuaString.wrap(joined);
    }

    private static int compare(Interpreter lua, LuaString left, LuaString right) {
        lua.workOnBytes(Math.min(left.length(), right.length()));
        return Arrays.compareUnsigned(left.bytes(), right.bytes());
    }

    private static void workOn(Interpreter lua, @Nullable Object value) {
        if (value instanceof LuaString string) {
            lua.workOnBytes(string.length());
        }
    }

    private static @Nullable Object handlerOfEither(
            Interpreter lua, Metamethod event, @Nullable Object left, @Nullable Object right) {
        Object handler = event.in(lua.metatableOf(left));
        return handler != null ? handler : event.in(lua.metatableOf(right));
    }

    private static @Nullable Object handlerOfBoth(
            Interpreter lua, Metamethod event, @Nullable Object left, @Nullable Object right) {
        Object handler = event.in(lua.metatableOf(left));
        return Values.rawEquals(handler, event.in(lua.metatableOf(right))) ? handler : null;
    }

    private static @Nullable Object orderHandler(
            Interpreter lua, Metamethod event, @Nullable Object left, @Nullable Object right) {
        return Values.typeName(left).equals(Values.typeName(right)) ? handlerOfBoth(lua, event, left, right) : null;
    }

    /** C Lua tells the types apart by their third letters, so it takes a string and a thread for two of a kind. */
    private static LuaError orderError(Interpreter lua, @Nullable Object left, @Nullable Object right) {
        String first = Values.typeName(left);
        String second = Values.typeName(right);
        return lua.error("attempt to compare "
                + (first.charAt(2) == second.charAt(2) ? "two " + first + " values" : first + " with " + second));
    }
}
