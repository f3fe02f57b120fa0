package io.mortise.lua.runtime;

import io.mortise.lua.bytecode.Instruction;
import io.mortise.lua.bytecode.Opcode;
import io.mortise.lua.bytecode.Origin;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Runs Lua code on one thread. It costs a few small objects, so a host can make one for each run, with
 * {@link Dispatcher#newInterpreter}.
 *
 * <p>Calls between Lua functions take a bounded amount of Java stack. A call from a builtin, from a metamethod's event or for an
 * iterator does, and those may be nested 200 deep. As in C Lua, a coroutine cannot yield across such a call.
 */
public abstract class Interpreter implements AutoCloseable {
    /** What a builtin returns in place of a count when its coroutine yields. */
    static final int YIELDS = -1;

    private static final int MAX_CALL_DEPTH = 20_000;
    private static final int MAX_NESTING = 200;

    /** How much deeper the handler of a stack overflow may go. */
    private static final int HANDLER_DEPTH = 200;

    private static final String NESTED_TOO_DEEPLY = "C stack overflow";

    /** The work between two polls. Its unit is a turn of a loop, a call, or handling a few bytes of a string. */
    private static final int WORK_PER_POLL = 1024;

    private static final int BYTES_PER_WORK_SHIFT = 5;

    final LuaTable globals;
    final int usesBeforeCompiling;
    CallStack stack = new CallStack();
    int nesting;

    /** The calls and turns of loops that have been interpreted. */
    long uses;

    /** See {@link CompiledFunction#finishCall}. */
    int waitingCalls;

    private int workUntilPoll = WORK_PER_POLL;
    private final Host host;
    private final MemoryAccount memory;
    private final LuaTable stringMetatable;
    private final CallStack mainStack = stack;
    private final long allocatedAtStart;
    private @Nullable Coroutine coroutine;
    private int maxCallDepth = MAX_CALL_DEPTH;
    private @Nullable Map<Class<?>, Object> attachments;

    Interpreter(Host host, MemoryAccount memory, LuaTable globals, LuaTable stringMetatable) {
        this.host = host;
        this.memory = memory;
        this.globals = globals;
        this.usesBeforeCompiling = host.usesBeforeCompiling();
        this.stringMetatable = stringMetatable;
        this.allocatedAtStart = memory.allocated();
        memory.beginRun(host, this::addRoots);
    }

    public Host host() {
        return host;
    }

    public MemoryAccount memory() {
        return memory;
    }

    public LuaTable globals() {
        return globals;
    }

    /** What {@code setfenv} has set for level 0 in the running coroutine or in the main program, or null. */
    public @Nullable LuaTable threadEnvironment() {
        return stack.environment;
    }

    public void setThreadEnvironment(LuaTable environment) {
        stack.environment = environment;
    }

    /** A library's state, which is made at its first use and lasts as long as this interpreter. */
    public <T> T attachment(Class<T> type, Supplier<T> maker) {
        if (attachments == null) {
            attachments = new HashMap<>();
        }
        return type.cast(attachments.computeIfAbsent(type, unused -> maker.get()));
    }

    /** Calls a function, and returns its first result. After a {@link LuaError}, {@link #positionAt} tells where it arose. */
    public @Nullable Object call(@Nullable Object function, @Nullable Object... arguments) {
        int slot = stack.limit();
        stack.ensure(slot + 1 + arguments.length, memory);
        stack.set(slot, function);
        for (int index = 0; index < arguments.length; index++) {
            stack.set(slot + 1 + index, arguments[index]);
        }
        callAt(slot, arguments.length, 1);
        return stack.get(slot);
    }

    /** Calls the handler of {@code xpcall} with an error's value, and again with each error that the handler raises. */
    public @Nullable Object callHandler(@Nullable Object handler, @Nullable Object errorValue) {
        int outerDepth = maxCallDepth;
        int outerNesting = nesting;
        Frame failed = stack.frame;
        Object value = errorValue;
        maxCallDepth = MAX_CALL_DEPTH + HANDLER_DEPTH;
        try {
            for (int attempt = nesting; attempt < MAX_NESTING && handler instanceof LuaFunction; attempt++) {
                try {
                    return call(handler, value);
                } catch (LuaError e) {
                    value = e.value();
                    nesting = outerNesting;
                    stack.frame = failed;
                }
            }
            return LuaString.of("error in error handling");
        } finally {
            maxCallDepth = outerDepth;
        }
    }

    /** Where the call at a level of the stack is, or null if there is none. Level 0 is the running call. */
    public @Nullable Position positionAt(int level) {
        return stack.positionAt(level);
    }

    // Limits

    /** Counts work towards the next poll of the host. Each loop in Java that a program can make long has to call it. */
    public void work(int units) {
        if (units < workUntilPoll) {
            workUntilPoll -= units;
        } else {
            workUntilPoll = WORK_PER_POLL;
            host.poll();
        }
    }

    /** Counts the work of reading or copying that many bytes. */
    public void workOnBytes(int bytes) {
        work(bytes >>> BYTES_PER_WORK_SHIFT);
    }

    /** Pays for a string of that length, and returns the array for {@link LuaString#wrap}. It does not poll. */
    public byte[] newBytes(long length) {
        if (length > LuaString.MAX_LENGTH) {
            throw new MemoryLimitException(length <= host.memoryLimit());
        }
        memory.allocate(LuaString.OVERHEAD + length);
        workUntilPoll = Math.max(0, workUntilPoll - (int) (length >>> BYTES_PER_WORK_SHIFT));
        return new byte[(int) length];
    }

    /** A string with a copy of the bytes. */
    public LuaString newString(byte[] source, int offset, int length) {
        byte[] bytes = newBytes(length);
        System.arraycopy(source, offset, bytes, 0, length);
        return LuaString.wrap(bytes);
    }

    /** Like {@link Values#toNumber}, and counts the work. */
    public @Nullable Double toNumber(@Nullable Object value) {
        if (value instanceof LuaString string) {
            work(string.length() >>> 2);
        }
        return Values.toNumber(value);
    }

    // Operations with metamethods

    public @Nullable LuaTable metatableOf(@Nullable Object value) {
        if (value instanceof LuaTable table) {
            return table.metatable;
        }
        return value instanceof LuaString ? stringMetatable : null;
    }

    /** {@code container[key]} */
    public @Nullable Object index(@Nullable Object container, @Nullable Object key) {
        return Operations.index(this, container, key);
    }

    /** {@code left < right} */
    public boolean isLess(@Nullable Object left, @Nullable Object right) {
        return Operations.isLess(this, left, right);
    }

    // Coroutines

    /** The running coroutine, or null in the main program. */
    public @Nullable Coroutine runningCoroutine() {
        return coroutine;
    }

    /**
     * Resumes a coroutine with the builtin's arguments from that position on. Pushes what the coroutine yields or returns,
     * and returns the count. Throws the coroutine's error, or the reason why it cannot be resumed.
     */
    public int resume(Coroutine resumed, Invocation call, int firstArgument) {
        if (resumed.status != Coroutine.Status.SUSPENDED) {
            throw LuaError.of("cannot resume " + resumed.status.label() + " coroutine");
        }
        if (nesting >= MAX_NESTING) {
            throw LuaError.of(NESTED_TOO_DEEPLY);
        }
        CallStack inner = resumed.stack;
        int first = inner.frame == null ? 1 : inner.frame.base;
        int count = call.count() - firstArgument + 1;
        inner.ensure(first + count, memory);
        for (int index = 0; index < count; index++) {
            inner.set(first + index, call.get(firstArgument + index));
        }
        long before = memory.allocated();
        run(resumed, first, count);
        call.othersAllocations += memory.allocated() - before;
        Frame yielded = inner.frame;
        int from = yielded == null ? 0 : yielded.base;
        int to = yielded == null ? inner.top : yielded.limit();
        for (int slot = from; slot < to; slot++) {
            call.push(inner.get(slot));
        }
        return to - from;
    }

    /** Has the running coroutine yield the arguments of the running builtin, which must return what this returns. */
    public int yieldArguments() {
        if (coroutine == null || coroutine.nesting != nesting) {
            throw LuaError.of("attempt to yield across metamethod/C-call boundary");
        }
        return YIELDS;
    }

    @Override
    public void close() {
        memory.endRun();
    }

    /** Executes the instructions of the frames above that one until they have returned, or until the coroutine yields. */
    abstract void runFramesAbove(@Nullable Frame bottom);

    /** Calls the function in the slot with the values after it, and waits for its results. */
    void callAt(int slot, int count, int wanted) {
        if (++nesting >= MAX_NESTING) {
            throw error(NESTED_TOO_DEEPLY);
        }
        Frame caller = stack.frame;
        beginCall(slot, count, wanted);
        if (stack.frame != caller) {
            runFramesAbove(caller);
        }
        nesting--;
    }

    /** Enters a Lua function, or runs a builtin to its end. Returns false if the builtin has yielded. */
    boolean beginCall(int slot, int argumentCount, int wanted) {
        work(1 + (argumentCount >>> 3));
        int count = argumentCount;
        Object function = stack.reference(slot);
        if (!(function instanceof LuaFunction)) {
            function = insertCallMetamethod(slot, count++);
        }
        if (function instanceof LuaClosure closure) {
            enter(closure, slot, count, wanted);
            return true;
        }
        Invocation call = new Invocation(this, stack, slot, count, wanted);
        stack.frame = call;
        int results = ((Builtin) function).body.invoke(call);
        if (results == YIELDS) {
            return false;
        }
        stack.returnFrom(call, call.limit() - results, results);
        return true;
    }

    /** Puts a value's {@code __call} in its slot, and makes the value the first argument. */
    LuaFunction insertCallMetamethod(int slot, int count) {
        Object callee = stack.get(slot);
        if (!(Metamethod.CALL.in(metatableOf(callee)) instanceof LuaFunction metamethod)) {
            boolean isOperand = stack.frame instanceof LuaFrame lua
                    && slot < lua.limit()
                    && Instruction.opcode(lua.prototype.code[lua.next - 1]) != Opcode.ITERATE;
            throw typeError(callee, "call", isOperand ? 0 : -1);
        }
        stack.ensure(slot + count + 2, memory);
        for (int from = slot + count; from >= slot; from--) {
            stack.move(from, from + 1);
        }
        stack.set(slot, metamethod);
        return metamethod;
    }

    LuaFrame enter(LuaClosure closure, int slot, int count, int wanted) {
        Prototype prototype = closure.prototype;
        int parameters = prototype.parameterCount;
        int base = slot + 1 + (prototype.isVararg ? count : 0);
        if (stack.frame != null && stack.frame.depth >= maxCallDepth) {
            throw error("stack overflow");
        }
        stack.ensure(base + prototype.registerCount + 1, memory);
        if (prototype.isVararg) {
            stack.moveAll(slot + 1, count, base, parameters);
        } else {
            stack.setNil(base + count, base + parameters);
        }
        LuaFrame frame = new LuaFrame(stack, slot, wanted, base, closure, Math.max(0, count - parameters));
        stack.frame = frame;
        return frame;
    }

    /** An error of the language itself. It has a position if Lua code is running, and none within a builtin. */
    LuaError error(String message) {
        return LuaError.of((stack.frame instanceof LuaFrame lua ? lua.position().prefix() : "") + message);
    }

    /** The error for a value of the wrong type, which is that operand of the running instruction, or -1. */
    LuaError typeError(@Nullable Object value, String action, int operand) {
        Origin origin = stack.frame instanceof LuaFrame lua ? lua.origin(operand) : null;
        String type = "a " + Values.typeName(value) + " value";
        String subject = origin == null ? type : origin.kind() + " '" + origin.name() + "' (" + type + ")";
        return error("attempt to " + action + " " + subject);
    }

    /** Adds what the interpreter can reach, and returns the bytes that the running Java code may hold besides. */
    private long addRoots(Reachability walk) {
        host.keptValues().forEach(walk::add);
        walk.add(globals);
        walk.add(stringMetatable);
        walk.add(mainStack);
        walk.add(coroutine);
        if (stack.frame instanceof Invocation call) {
            return memory.allocated() - call.othersAllocations;
        }
        return stack.frame == null && nesting == 0 ? memory.allocated() - allocatedAtStart : 0;
    }

    private void run(Coroutine resumed, int first, int count) {
        CallStack outerStack = stack;
        int outerNesting = nesting;
        Coroutine.Status end = Coroutine.Status.DEAD;
        resumed.resumer = coroutine;
        resumed.nesting = ++nesting;
        switchTo(resumed, resumed.stack, Coroutine.Status.NORMAL);
        try {
            if (stack.frame == null) {
                beginCall(0, count, Instruction.MULTIPLE);
            } else {
                stack.returnFrom(stack.frame, first, count);
            }
            runFramesAbove(null);
            end = stack.frame == null ? Coroutine.Status.DEAD : Coroutine.Status.SUSPENDED;
        } finally {
            switchTo(resumed.resumer, outerStack, end);
            resumed.resumer = null;
            nesting = outerNesting;
        }
    }

    private void switchTo(@Nullable Coroutine next, CallStack itsStack, Coroutine.Status ofCurrent) {
        if (coroutine != null) {
            coroutine.status = ofCurrent;
        }
        if (next != null) {
            next.status = Coroutine.Status.RUNNING;
        }
        coroutine = next;
        stack = itsStack;
    }
}
