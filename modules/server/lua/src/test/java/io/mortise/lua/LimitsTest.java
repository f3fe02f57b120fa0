package io.mortise.lua;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.mortise.lua.runtime.MemoryLimitException;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** No program escapes the host's polls or its memory limit, or overflows the Java stack. */
class LimitsTest {
    private static final int MEMORY = 8 << 20;

    @ParameterizedTest
    @ValueSource(
            strings = {
                "while true do end",
                "for i = 1, math.huge do end",
                "for _ in function() return 1 end do end",
                "local function f() return f() end f()",
                "while true do pcall(function() while true do end end) end",
                "xpcall(error, function() while true do end end)",
                "return ('a'):rep(40):find(('a*'):rep(40) .. 'b')",
                "return ('a'):rep(1e6):find('.-.-b')",
                "return ('('):rep(1e6):find('%b()')",
                "return ('a'):rep(2e6):find(('a'):rep(1e6) .. 'b', 1, true)",
                "table.insert({}, -2^31 + 2, 1)",
                "local t = {} for i = 1, 1e5 do t[i] = -i % 1001 end table.sort(t)",
                "local s = ('a'):rep(1e6) for i = 1, 1000 do local t = s .. 'b' end",
                "local a, b = ('a'):rep(1e6), ('a'):rep(1e6) for i = 1, 1000 do local same = a == b end",
                "load(function() return ' ' end)",
            })
    void longWorkIsPolled(String program) {
        assertThatThrownBy(() -> new TestHost(500, MEMORY).run(program)).isInstanceOf(TestHost.OutOfTime.class);
        assertThatThrownBy(() -> new TestHost(500, MEMORY).compilingEarly().run(program))
                .isInstanceOf(TestHost.OutOfTime.class);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "local s = 'x' while true do s = s .. s end",
                "local t = {} for i = 1, math.huge do t[-i] = i end",
                "local f while true do local g = f f = function() return g end end",
                "local t = {} while true do t[#t + 1] = coroutine.create(function() end) end",
                "local t = {} while true do t[#t + 1] = tostring(#t) end",
                "local function f(...) return 1 + f(...) end f(('x'):rep(1e3):byte(1, -1))",
                "pcall(string.rep, 'x', 1e9)",
                "loadstring(('a = 1 '):rep(5e5))",
                "local s = ('x'):rep(1e6) return string.format(('%s'):rep(9), s, s, s, s, s, s, s, s, s)",
            })
    void growthEndsAtTheMemoryLimit(String program) {
        assertThatThrownBy(() -> new TestHost(Long.MAX_VALUE, MEMORY).run(program))
                .isInstanceOf(MemoryLimitException.class);
    }

    @Test
    void garbageAndRepeatedReferencesDoNotCount() {
        String program =
                "local t, s = {}, ('x'):rep(1e5) for i = 1, 1e3 do t[i] = s local garbage = s .. i end return #t";
        assertThat(new TestHost(Long.MAX_VALUE, MEMORY).run(program)).isEqualTo("1000");
    }

    @ParameterizedTest
    @CsvSource(delimiterString = " => ", quoteCharacter = '`', textBlock = """
            return loadstring('local a = 1 return a' .. ('+a'):rep(2e4))() => 20001
            return loadstring('local t = {} t.t = t return type(t' .. ('.t'):rep(2e4) .. ')')() => table
            return loadstring('local function f() return f end return type(f' .. ('()'):rep(2e4) .. ')')() => function
            return loadstring('local a = 1 if a' .. (' and a'):rep(2e4) .. ' then return a' .. (' or a'):rep(2e4) .. ' end')() => 1
            return loadstring('local a if a then' .. (' elseif a then'):rep(2e4) .. ' else return 2 end')() => 2
            return select(2, loadstring(('do '):rep(2e4), '=s')) => s:1: chunk has too many syntax levels
            return select(2, loadstring('return ' .. ('{'):rep(2e4), '=s')) => s:1: chunk has too many syntax levels
            return select(2, pcall(string.find, ('a'):rep(2e5), ('a?'):rep(2e5))) => pattern too complex
            local function f() return (('x'):gsub('.', f)) end return select(2, pcall(f)) => C stack overflow
            local t for i = 1, 1e5 do t = {t} end collectgarbage() return type(t) => table
            local function f(n) if n % 100 == 0 then return n > 19000 or select(2, pcall(f, n + 1)) end return (f(n + 1)) end return f(1) => true
            """)
    void depthNeedsLittleJavaStack(String program, String result) throws Exception {
        FutureTask<String> run = new FutureTask<>(
                () -> new TestHost(Long.MAX_VALUE, 8 * MEMORY).compilingEarly().run(program));
        new Thread(null, run, "small stack", 512 << 10).start();
        assertThat(run.get()).isEqualTo(result);
    }
}
