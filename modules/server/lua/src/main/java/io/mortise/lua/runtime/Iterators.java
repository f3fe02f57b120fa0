package io.mortise.lua.runtime;

import io.mortise.lua.number.Casts;
import org.jspecify.annotations.Nullable;

/** The standard iterators. A {@code for} loop recognizes them, and takes their steps without a call. */
public final class Iterators {
    /** The function {@code next}. */
    public static final Builtin NEXT = new Builtin(Iterators::next);

    /** What {@code pairs} returns. As in C Lua, it does what {@code next} does and is another function. */
    public static final Builtin PAIRS = new Builtin(Iterators::next);

    /** What {@code ipairs} returns. */
    public static final Builtin IPAIRS = new Builtin(Iterators::nextItem);

    private Iterators() {}

    /** Puts the next key and value of a loop, whose state starts in that slot, in the slots of its variables. */
    static void step(Interpreter lua, CallStack stack, int state, int variables) {
        Object iterator = stack.reference(state);
        int first = state + 3;
        if (stack.reference(state + 1) instanceof LuaTable table) {
            double control = stack.numbers[state + 2];
            if (iterator == IPAIRS && !Double.isNaN(control)) {
                int index = Casts.toInt(control) + 1;
                Object value = table.get(index);
                setVariables(stack, first, variables, value == null ? null : (Object) (double) index, value);
                return;
            }
            if (iterator == PAIRS || iterator == NEXT) {
                int position = positionAfter(lua, table, stack.get(state + 2));
                if (position < 0) {
                    stack.set(first, null);
                } else {
                    setVariables(stack, first, variables, table.keyAt(position), table.valueAt(position));
                }
                return;
            }
        }
        stack.moveAll(state, 3, first, 3);
        lua.callAt(first, 2, variables);
    }

    private static void setVariables(
            CallStack stack, int first, int variables, @Nullable Object key, @Nullable Object value) {
        stack.set(first, key);
        stack.set(first + 1, value);
        stack.setNil(first + 2, first + variables);
    }

    private static int positionAfter(Interpreter lua, LuaTable table, @Nullable Object key) {
        int from = table.positionAfter(key);
        int position = table.nextPosition(from);
        lua.work(((position < 0 ? table.positionCount() : position) - from) >>> 3);
        return position;
    }

    private static int next(Invocation call) {
        LuaTable table = call.table(1);
        int position = positionAfter(call.interpreter(), table, call.get(2));
        if (position < 0) {
            return call.result(null);
        }
        call.push(table.keyAt(position));
        call.push(table.valueAt(position));
        return 2;
    }

    private static int nextItem(Invocation call) {
        int index = call.integer(2) + 1;
        Object value = call.table(1).get(index);
        if (value == null) {
            return 0;
        }
        call.push((double) index);
        call.push(value);
        return 2;
    }
}
