package io.mortise.lua.runtime;

/**
 * A Lua function as a JVM class, which {@link ClassGenerator} makes once the function has been used a lot. It keeps all its
 * state in the frame and the registers, so it can hand over to the {@link Dispatcher} after any call.
 */
abstract class CompiledFunction extends Prototype.CompiledForm {
    /** How many calls from compiled code may wait on the Java stack. Deeper ones return to the dispatcher. */
    private static final int MAX_WAITING_CALLS = 64;

    /**
     * Runs the frame until another one is on top. Returns false, having done nothing, unless the frame is at the start of the
     * function or of a loop.
     */
    abstract boolean run(Interpreter lua, LuaFrame frame);

    /** Runs the function that the frame has called, and returns whether the frame is on top again. */
    static boolean finishCall(Interpreter lua, LuaFrame frame) {
        CallStack stack = frame.stack;
        if (stack.frame != frame && lua.waitingCalls < MAX_WAITING_CALLS) {
            lua.waitingCalls++;
            try {
                Dispatcher.run(lua, stack, frame);
            } finally {
                lua.waitingCalls--;
            }
        }
        return stack.frame == frame;
    }
}
