package io.mortise.lua;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import io.mortise.lua.number.NumberFormatter;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What a comparison with Redis cannot show, because Redis hides it or because it depends on the collector. */
class LanguageTest {
    @ParameterizedTest
    @CsvSource(delimiterString = " => ", quoteCharacter = '`', textBlock = """
            x = 1 local function f() return x end setfenv(f, {x = 2}) return f() + x => 3
            local function f() setfenv(1, {y = 'own'}) return y end return f() .. tostring(y) => ownnil
            local weak, kept = setmetatable({}, {__mode = 'v'}), {} weak[1], weak[2], weak[3] = kept, {}, 's' collectgarbage() return tostring(weak[2]) .. weak[3] .. type(weak[1]) => nilstable
            local weak = setmetatable({}, {__mode = 'k'}) weak[{}] = 1 while next(weak) do local garbage = {1, 2, 3} end return 'cleared' => cleared
            local function count(n) if n == 0 then return 'done' end return count(n - 1) end return count(1e5) => done
            local function dive(n) if n == 0 then return coroutine.yield('deep') end return (dive(n - 1)) end return coroutine.wrap(dive)(1e4) => deep
            local x = 1 local function f() x = 10 return 1 end return x + f() => 11
            local t, i = {}, 1 t[i], i = 'first', 2 return t[1] => first
            local function f(...) return arg.n .. arg[2] end return f('a', 'b', nil) => 3b
            local t = {} for i = 1, 100 do t[i] = i end for i = 1, 90 do t[i] = nil end t.x = 1 return t[95] => 95
            return select(2, xpcall(function() local function f() return 1 + f() end f() end, function(e) return 'handled ' .. e end)) => handled test:1: stack overflow
            """)
    void aProgramGivesItsResult(String program, String result) {
        assertThat(new TestHost(10_000, 16 << 20).run(program)).isEqualTo(result);
        assertThat(new TestHost(10_000, 16 << 20).compilingEarly().run(program)).isEqualTo(result);
    }

    @Test
    void theQuickWayToWriteANumberAgreesWithExactRounding() {
        SplittableRandom random = new SplittableRandom(1);
        for (int round = 0; round < 50_000; round++) {
            double number = Math.rint(random.nextDouble() * Math.pow(10, random.nextInt(1, 17)))
                    / Math.pow(10, random.nextInt(20));
            int precision = random.nextBoolean() ? 14 : random.nextInt(1, 15);
            assertThat(new String(NumberFormatter.format(number, precision), ISO_8859_1))
                    .as("%s with %d digits", number, precision)
                    .isEqualTo(NumberFormatter.general(number, precision, false));
        }
    }
}
