package io.mortise.lua.library;

import io.mortise.lua.runtime.Builtin;
import io.mortise.lua.runtime.Coroutine;
import io.mortise.lua.runtime.Invocation;
import io.mortise.lua.runtime.LuaClosure;
import io.mortise.lua.runtime.LuaError;
import io.mortise.lua.runtime.LuaString;
import io.mortise.lua.runtime.Values;

/** The table {@code coroutine}. */
public final class CoroutineLibrary {
    private CoroutineLibrary() {}

    public static Library create() {
        return new Library()
                .function("create", call -> call.result(newCoroutine(call)))
                .function("resume", CoroutineLibrary::resume)
                .function("running", call -> call.result(call.interpreter().runningCoroutine()))
                .function(
                        "status",
                        call -> call.result(
                                LuaString.of(coroutine(call).status().label())))
                .function("wrap", CoroutineLibrary::wrap)
                .function("yield", call -> call.interpreter().yieldArguments());
    }

    private static Coroutine newCoroutine(Invocation call) {
        if (call.get(1) instanceof LuaClosure body) {
            return new Coroutine(body, call.interpreter());
        }
        throw call.argumentError(1, "Lua function expected");
    }

    private static Coroutine coroutine(Invocation call) {
        if (call.get(1) instanceof Coroutine coroutine) {
            return coroutine;
        }
        throw call.argumentError(1, "coroutine expected");
    }

    private static int resume(Invocation call) {
        Coroutine coroutine = coroutine(call);
        try {
            call.push(true);
            return 1 + call.interpreter().resume(coroutine, call, 2);
        } catch (LuaError e) {
            call.push(false);
            call.push(e.value());
            return 2;
        }
    }

    private static int wrap(Invocation call) {
        Coroutine coroutine = newCoroutine(call);
        return call.result(new Builtin(step -> resumeOrThrow(coroutine, step), coroutine));
    }

    private static int resumeOrThrow(Coroutine coroutine, Invocation call) {
        try {
            return call.interpreter().resume(coroutine, call, 1);
        } catch (LuaError e) {
            LuaString message = Values.toText(e.value());
            throw message == null ? e : call.error(message.toString());
        }
    }
}
