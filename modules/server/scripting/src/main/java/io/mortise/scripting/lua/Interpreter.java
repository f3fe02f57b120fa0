package io.mortise.scripting.lua;

import io.mortise.api.bytes.Bytes;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Compiles and runs Lua code within limits, for one thread at a time. Its native state is made at the first use. */
public final class Interpreter implements AutoCloseable {

    /** Lua collects only as it allocates, so what a script leaves beyond this is collected at once. */
    private static final long TOLERATED_GARBAGE = 8 << 20;

    private final Supplier<List<Namespace>> namespaces;
    private final LongSupplier memoryLimit;
    private @Nullable LuaState state;
    private long memoryAfterCollection;

    // While code is compiled or run.
    private @Nullable Supervisor supervisor;
    private @Nullable String stopReason;

    public Interpreter(Supplier<List<Namespace>> namespaces, LongSupplier memoryLimit) {
        this.namespaces = namespaces;
        this.memoryLimit = memoryLimit;
    }

    /** Returns a reference to the compiled chunk. */
    public int compile(Bytes source, String chunkName) throws LuaException {
        LuaStack stack = begin(() -> null);
        try {
            stack.push(SandboxFunction.COMPILE);
            stack.push(source);
            stack.pushName(chunkName);
            stack.call(2, 2);
            if (stack.type(1) != LuaType.FUNCTION) {
                throw new LuaError();
            }
            return stack.keep(1);
        } catch (LuaError e) {
            throw new LuaException(
                    stopReason != null ? stopReason : stack.string(-1).toString(), "", stopReason != null);
        } finally {
            end(stack);
        }
    }

    /** Runs a compiled chunk or a kept function, and hands over the stack with its result on top. */
    public void run(
            Entry entry,
            int reference,
            List<Bytes> keys,
            List<Bytes> arguments,
            Supervisor watching,
            Consumer<LuaStack> result)
            throws LuaException {
        LuaStack stack = begin(watching);
        try {
            stack.push(SandboxFunction.DESCRIBE);
            stack.push(entry.routine);
            stack.pushKept(reference);
            stack.call(1 + stack.pushWords(keys, arguments), 1, 1);
            if (stopReason != null) {
                throw new LuaException(stopReason, "", true);
            }
            result.accept(stack);
        } catch (LuaError e) {
            throw failure(stack);
        } finally {
            end(stack);
        }
    }

    /** Whether the running code has to stop. Once it has, that stays so. */
    public boolean mustStop() {
        if (stopReason == null && supervisor != null) {
            stopReason = supervisor.reasonToStop();
        }
        return stopReason != null;
    }

    public void release(int reference) {
        if (state != null) {
            state.stack.release(reference);
        }
    }

    /** The bytes that Lua has allocated. Between runs, garbage is collected first if there may be much. */
    public long usedMemory() {
        if (state == null) {
            return 0;
        }
        if (supervisor == null) {
            collectBeyond(state.stack, memoryAfterCollection / 8);
        }
        return state.stack.usedMemory();
    }

    /** Frees everything. A later use starts afresh. */
    @Override
    public void close() {
        LuaState closing = state;
        state = null;
        memoryAfterCollection = 0;
        if (closing != null) {
            closing.close();
        }
    }

    private LuaStack begin(Supervisor watching) {
        if (state == null) {
            List<Namespace> all = new ArrayList<>(namespaces.get());
            all.add(host());
            state = new LuaState(all, memoryLimit);
        }
        supervisor = watching;
        return state.stack;
    }

    /** What the sandbox asks, and scripts never see. */
    private Namespace host() {
        return new Namespace(
                "host",
                Map.of(
                        "mustStop", stack -> answer(stack, mustStop()),
                        "mustCollect", stack -> answer(stack, isOverLimit(stack)),
                        "isExhausted", stack -> answer(stack, isExhausted(stack))));
    }

    private void end(LuaStack stack) {
        supervisor = null;
        stopReason = null;
        stack.dropAbove(0);
        collectBeyond(stack, TOLERATED_GARBAGE);
    }

    private void collectBeyond(LuaStack stack, long growth) {
        if (stack.usedMemory() > memoryAfterCollection + growth) {
            stack.push(SandboxFunction.COLLECT);
            stack.call(0, 0);
            memoryAfterCollection = stack.usedMemory();
        }
    }

    /** The handler has made a table of the reason and the place, unless the error struck outside the script. */
    private LuaException failure(LuaStack stack) {
        int error = stack.size();
        String place = "";
        String reason;
        if (stack.type(error) == LuaType.STRING) {
            reason = "ERR " + stack.string(error);
        } else {
            stack.pushElement(error, 1);
            stack.pushElement(error, 2);
            reason = stack.string(-2).toString();
            place = stack.string(-1).toString();
        }
        return new LuaException(stopReason != null ? stopReason : reason, place, stopReason != null);
    }

    private boolean isOverLimit(LuaStack stack) {
        return supervisor != null && stack.usedMemory() > memoryLimit.getAsLong();
    }

    /** Asked with 0 after a collection, and with a size before a large string is made. */
    private boolean isExhausted(LuaStack stack) {
        double wanted = stack.number(1);
        boolean exhausted = wanted == 0 ? isOverLimit(stack) : wanted > memoryLimit.getAsLong();
        if (exhausted && stopReason == null) {
            stopReason =
                    "ERR Lua needs more memory than the script-memory-limit of " + memoryLimit.getAsLong() + " bytes";
        }
        return exhausted;
    }

    private static int answer(LuaStack stack, boolean answer) {
        stack.push(answer);
        return 1;
    }

    /** How code gets its keys and arguments, and which globals it sees. */
    public enum Entry {
        /** As the globals {@code KEYS} and {@code ARGV}. */
        SCRIPT(SandboxFunction.RUN_SCRIPT),
        /** As two parameters. */
        FUNCTION(SandboxFunction.RUN_FUNCTION),
        /** Not at all, and its only global is the namespace {@code loading}, under the name {@code redis}. */
        LIBRARY(SandboxFunction.RUN_LIBRARY);

        private final SandboxFunction routine;

        Entry(SandboxFunction routine) {
            this.routine = routine;
        }
    }

    /** Is asked about once a millisecond while code runs. */
    @FunctionalInterface
    public interface Supervisor {

        /** The error with which the code has to end, or null. */
        @Nullable
        String reasonToStop();
    }
}
