package io.mortise.lua.runtime;

import io.mortise.lua.bytecode.Origin;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The code of a function. Any number of threads can run it. */
public final class Prototype extends HeapObject {
    private static final Prototype[] NO_FUNCTIONS = {};

    final long[] code;
    final @Nullable Object[] constants;

    /** The constants that are numbers, and NaN in place of the others. */
    final double[] numbers;

    final Prototype[] functions;

    /** Where each upvalue comes from: a register of the outer function, or the complement of one of its upvalues. */
    final int[] captures;

    final int parameterCount;
    final boolean isVararg;
    final int registerCount;
    final DebugInfo debugInfo;

    // Threads may race for these two. At worst, they lose counts or compile the function twice.
    int uses;

    @Nullable
    CompiledForm compiled;

    public Prototype(
            long[] code,
            List<@Nullable Object> constants,
            List<Prototype> functions,
            int[] captures,
            Signature signature,
            DebugInfo debugInfo) {
        this.code = code;
        this.constants = constants.toArray();
        this.numbers = new double[this.constants.length];
        Arrays.setAll(numbers, index -> Values.unbox(this.constants[index]));
        this.functions = functions.toArray(NO_FUNCTIONS);
        this.captures = captures;
        this.parameterCount = signature.parameterCount;
        this.isVararg = signature.isVararg;
        this.registerCount = signature.registerCount;
        this.debugInfo = debugInfo;
    }

    /** About how many bytes it takes, with its inner functions. */
    public long size() {
        long size = 160 + 16L * code.length + 12L * constants.length;
        for (Object constant : constants) {
            size += constant instanceof LuaString string ? LuaString.OVERHEAD + string.length() : 0;
        }
        for (Prototype function : functions) {
            size += function.size();
        }
        return size;
    }

    @Override
    long visit(Reachability walk) {
        return size();
    }

    /** What a call needs to know. */
    public record Signature(int parameterCount, boolean isVararg, int registerCount) {}

    /** What errors report: for each instruction its line, and the origins of its operands. */
    public record DebugInfo(
            String chunkName, int[] lines, @Nullable Origin[][] origins) {}

    /** A quicker form of the code. Only the {@link Dispatcher} makes one, and knows how to run it. */
    abstract static class CompiledForm {}
}
