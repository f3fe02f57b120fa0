package io.mortise.lua.runtime;

import io.mortise.lua.bytecode.Instruction;
import io.mortise.lua.bytecode.Origin;
import io.mortise.lua.number.Casts;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** The call of a builtin: its arguments, which are numbered from 1, and the results that it pushes. */
public final class Invocation extends Frame {
    /** A builtin's arguments and results together may be this many, as in C Lua. */
    private static final int MAX_VALUES = 8000;

    private final Interpreter interpreter;

    private final int count;
    private int top;

    /** What the account had allocated at the start, plus what the functions that the builtin has called have allocated. */
    long othersAllocations;

    Invocation(Interpreter interpreter, CallStack stack, int slot, int count, int wanted) {
        super(stack, slot, wanted, slot + 1);
        this.interpreter = interpreter;

        this.count = count;
        this.top = base + count;
        this.othersAllocations = interpreter.memory().allocated();
    }

    public Interpreter interpreter() {
        return interpreter;
    }

    public MemoryAccount memory() {
        return interpreter.memory();
    }

    // Arguments. A method that names a type converts the argument to it, or throws the standard error.

    /** The number of arguments. */
    public int count() {
        return count;
    }

    /** The argument, or null if it is nil or missing. */
    public @Nullable Object get(int position) {
        return position <= count ? stack.get(base + position - 1) : null;
    }

    /** The argument, which may be nil but not missing. */
    public @Nullable Object any(int position) {
        if (position > count) {
            throw argumentError(position, "value expected");
        }
        return get(position);
    }

    public LuaTable table(int position) {
        if (get(position) instanceof LuaTable table) {
            return table;
        }
        throw typeError(position, "table");
    }

    public LuaFunction function(int position) {
        if (get(position) instanceof LuaFunction function) {
            return function;
        }
        throw typeError(position, "function");
    }

    public LuaString string(int position) {
        LuaString text = Values.toText(get(position));
        if (text == null) {
            throw typeError(position, "string");
        }
        return text;
    }

    public LuaString string(int position, LuaString ifNil) {
        return get(position) == null ? ifNil : string(position);
    }

    public double number(int position) {
        if (position <= count && !Double.isNaN(stack.numbers[base + position - 1])) {
            return stack.numbers[base + position - 1];
        }
        Double number = interpreter.toNumber(get(position));
        if (number == null) {
            throw typeError(position, "number");
        }
        return number;
    }

    /** The argument as C's {@code int}. */
    public int integer(int position) {
        return Casts.toInt(number(position));
    }

    public int integer(int position, int ifNil) {
        return get(position) == null ? ifNil : integer(position);
    }

    /** The argument as C's {@code long}. */
    public long longInteger(int position) {
        return Casts.toLong(number(position));
    }

    public long longInteger(int position, long ifNil) {
        return get(position) == null ? ifNil : longInteger(position);
    }

    // Results

    public void push(@Nullable Object value) {
        stack.ensure(top + 1, memory());
        stack.set(top++, value);
    }

    /** Pushes the only result, and returns 1. */
    public int result(@Nullable Object value) {
        push(value);
        return 1;
    }

    /** Pushes the only result, and returns 1. */
    public int result(double number) {
        stack.ensure(top + 1, memory());
        stack.set(top++, number, Double.isNaN(number) ? (Object) number : null);
        return 1;
    }

    /** How many values have been pushed. */
    public int pushed() {
        return top - base - count;
    }

    /** A pushed value, counted from 1 for the last. */
    public @Nullable Object peek(int fromEnd) {
        return stack.get(top - fromEnd);
    }

    /** Removes and returns the last value that was pushed. */
    public @Nullable Object pop() {
        return stack.get(--top);
    }

    /** Whether that many more results may be pushed. A builtin with any number of results has to ask. */
    public boolean hasRoomFor(long results) {
        return top - base + results <= MAX_VALUES;
    }

    /** Throws an error that ends with the reason, unless there {@linkplain #hasRoomFor is room}. */
    public void requireRoomFor(long results, String reason) {
        if (!hasRoomFor(results)) {
            throw error("stack overflow (" + reason + ")");
        }
    }

    // Calls

    /** Calls a function, and returns its first result. */
    public @Nullable Object call(@Nullable Object function, @Nullable Object... arguments) {
        long before = memory().allocated();
        Object result = interpreter.call(function, arguments);
        othersAllocations += memory().allocated() - before;
        return result;
    }

    /**
     * Calls the first argument with the next ones, and pushes true and its results. After an error it pushes false and the
     * error's value. Returns how many values it has pushed.
     *
     * @param handler replaces the error's value, and runs while the stack is still as it was at the error
     */
    public int protectedCall(int argumentCount, UnaryOperator<@Nullable Object> handler) {
        push(true);
        int slot = top;
        int nesting = interpreter.nesting;
        long before = memory().allocated();
        try {
            stack.ensure(slot + argumentCount + 1, memory());
            stack.moveAll(base, argumentCount + 1, slot, argumentCount + 1);
            top += argumentCount + 1;
            interpreter.callAt(slot, argumentCount, Instruction.MULTIPLE);
            top = stack.top;
        } catch (LuaError e) {
            interpreter.nesting = nesting;
            Object value = handler.apply(e.value());
            stack.frame = this;
            top = slot - 1;
            push(false);
            push(value);
        }
        othersAllocations += memory().allocated() - before;
        return top - slot + 1;
    }

    /** The Lua function at a level of the stack, where 1 is the caller; or null. */
    public @Nullable LuaClosure closureAt(int level) {
        return stack.frameAt(level) instanceof LuaFrame lua ? lua.closure : null;
    }

    // Errors, which the builtin has to throw.

    /** An error whose message starts with the position of the caller. */
    public LuaError error(String message) {
        return LuaError.of((caller instanceof LuaFrame lua ? lua.position().prefix() : "") + message);
    }

    /** The error names the builtin as the calling code does. */
    public LuaError argumentError(int position, String reason) {
        Origin origin = caller instanceof LuaFrame lua ? lua.originOfCallee() : null;
        String name = origin == null ? "?" : origin.name();
        boolean isMethod = origin != null && origin.kind().equals(Origin.METHOD);
        return isMethod && position == 1
                ? error("calling '" + name + "' on bad self (" + reason + ")")
                : error("bad argument #" + (isMethod ? position - 1 : position) + " to '" + name + "' (" + reason
                        + ")");
    }

    public LuaError typeError(int position, String expected) {
        String actual = position > count ? "no value" : Values.typeName(get(position));
        return argumentError(position, expected + " expected, got " + actual);
    }

    @Override
    int limit() {
        return top;
    }
}
