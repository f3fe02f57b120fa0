package io.mortise.lua;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.mortise.lua.compiler.FunctionCompiler;
import io.mortise.lua.library.BaseLibrary;
import io.mortise.lua.library.Chunks;
import io.mortise.lua.library.CoroutineLibrary;
import io.mortise.lua.library.Library;
import io.mortise.lua.library.MathLibrary;
import io.mortise.lua.library.StringLibrary;
import io.mortise.lua.library.TableLibrary;
import io.mortise.lua.runtime.Dispatcher;
import io.mortise.lua.runtime.Host;
import io.mortise.lua.runtime.Interpreter;
import io.mortise.lua.runtime.LuaClosure;
import io.mortise.lua.runtime.LuaString;
import io.mortise.lua.runtime.LuaTable;
import io.mortise.lua.runtime.MemoryAccount;
import io.mortise.lua.runtime.Values;
import io.mortise.lua.syntax.FunctionBody;
import java.util.Map;
import java.util.stream.Stream;

/** Runs Lua with the standard library, within a number of polls and a memory limit. */
final class TestHost implements Host {
    private final long mostPolls;
    private final long memoryLimit;
    private final LuaTable strings = StringLibrary.create().table();
    private long polls;
    private int usesBeforeCompiling = Host.super.usesBeforeCompiling();

    final Library globals = BaseLibrary.create()
            .value("string", strings)
            .value("table", TableLibrary.create().table())
            .value("math", MathLibrary.create().table())
            .value("coroutine", CoroutineLibrary.create().table());

    TestHost(long mostPolls, long memoryLimit) {
        this.mostPolls = mostPolls;
        this.memoryLimit = memoryLimit;
        globals.value("_G", globals.table());
    }

    @Override
    public void poll() {
        if (++polls > mostPolls) {
            throw new OutOfTime();
        }
    }

    @Override
    public long memoryLimit() {
        return memoryLimit;
    }

    @Override
    public int usesBeforeCompiling() {
        return usesBeforeCompiling;
    }

    /** Has each function compiled at its second use, so that a run has both kinds of code and the step between them. */
    TestHost compilingEarly() {
        usesBeforeCompiling = 2;
        return this;
    }

    /** Returns the first result as text. The source has one character for each byte. */
    String run(String source, String... arguments) {
        try (Interpreter lua = Dispatcher.newInterpreter(
                this, new MemoryAccount(), globals.table(), StringLibrary.metatable(strings))) {
            FunctionBody chunk = Chunks.parse(lua, source.getBytes(ISO_8859_1), "=test");
            LuaClosure function = new LuaClosure(FunctionCompiler.compile(chunk, "=test", Map.of()));
            return Values.describe(lua.call(
                            function, Stream.of(arguments).map(LuaString::of).toArray()))
                    .toString();
        }
    }

    static final class OutOfTime extends RuntimeException {
        private static final long serialVersionUID = 1L;

        OutOfTime() {
            super(null, null, false, false);
        }
    }
}
