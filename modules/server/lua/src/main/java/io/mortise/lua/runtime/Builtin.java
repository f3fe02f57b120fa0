package io.mortise.lua.runtime;

/** A function that is written in Java. */
public final class Builtin extends LuaFunction {
    final Body body;
    private final Object[] captured;

    /** The captured values are those that the body keeps, and that count towards the memory limit. */
    public Builtin(Body body, Object... captured) {
        this.body = body;
        this.captured = captured;
    }

    @Override
    boolean isShared() {
        return captured.length == 0;
    }

    @Override
    long visit(Reachability walk) {
        for (Object value : captured) {
            walk.add(value);
        }
        return captured.length == 0 ? 0 : 96;
    }

    /** The code of a builtin. */
    @FunctionalInterface
    public interface Body {
        /** Reads the arguments, pushes the results, and returns how many of the last pushed values are results. */
        int invoke(Invocation call);
    }
}
