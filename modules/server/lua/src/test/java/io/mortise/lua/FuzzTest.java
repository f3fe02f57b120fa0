package io.mortise.lua;

import static org.assertj.core.api.Assertions.assertThat;

import io.mortise.lua.runtime.LuaError;
import io.mortise.lua.runtime.MemoryLimitException;
import io.mortise.lua.runtime.Values;
import io.mortise.lua.syntax.SyntaxException;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/**
 * Feeds random text to the parser and to the pattern matcher. Each input must give a result or one of Lua's own errors, or
 * keep polling. It takes {@code -Dseed} and {@code -Dlength}.
 */
@Timeout(value = 1, unit = TimeUnit.HOURS, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class FuzzTest {
    private static final int INPUTS = Integer.getInteger("length", 3_000);
    private static final String RESULT = "result ";
    private static final List<String> TOKENS =
            List.of(("and break do else elseif end false for function if in local nil not or repeat"
                            + " return then true until while + - * / % ^ # == ~= <= < = ( ) { } [ ] ; : , . .. ... a b t f 1 0 0x 1e 2.5 ' \" \\ 's'"
                            + " [[ ]] [=[ ]=] -- --[[ \n \r \0 \377 f(a) t[a] t.b a,b")
                    .split(" "));
    private static final List<String> STATEMENTS = List.of(
            "local a , b = f ( 1 , ... ) ;",
            "for a = 1 , 3 do t [ a ] = a and b or { a , ... } end",
            "for a , b in pairs ( t ) do if a == b then break elseif not a then b = - a else f { } end end",
            "function t . b ( a , ... ) return arg , a .. 's' .. # t end",
            "repeat local b = function ( ) a = a + 1 return a end until b ( ) >= 3",
            "while a < 5 do a , t . a , t [ a ] = a + 1 , ( f ( a ) ) , t : b ( ) end");
    private static final List<String> PATTERN_PIECES =
            List.of("a b . %a %d %b %f %1 %2 %0 %z % ( ) () [ ] [^ [a-b] ^ $ * + - ? \0 \377 %b() %f[a]".split(" "));

    private final SplittableRandom random = new SplittableRandom(Long.getLong("seed", 1));

    @Test
    void anySourceIsRefusedOrRunsAlikeInterpretedAndCompiled() {
        int ran = 0;
        for (int input = 0; input < INPUTS; input++) {
            String source = "local a, b, t, f = 1, 2, {}, function(...) return ... end " + damagedProgram();
            String outcome = outcome(newHost(), source + " return a");
            assertThat(outcome(newHost().compilingEarly(), source + " return a"))
                    .as(source)
                    .isEqualTo(outcome);
            ran += outcome.startsWith(RESULT) ? 1 : 0;
        }
        assertThat(ran).as("programs that ran to their end").isBetween(INPUTS / 50, INPUTS - INPUTS / 50);
    }

    @Test
    void anyPatternIsRefusedOrMatches() {
        String program = "local s, p = ... pcall(s.gsub, s, p, p) pcall(s.find, s, p, -3) for _ in s:gmatch(p) do end";
        int ran = 0;
        for (int input = 0; input < INPUTS; input++) {
            String subject = join(List.of("a", "a", "b", "(", ")", "1", "\0"), 30);
            ran += outcome(newHost(), program, subject, join(PATTERN_PIECES, 12))
                            .startsWith(RESULT)
                    ? 1
                    : 0;
        }
        assertThat(ran).as("patterns without an error").isBetween(INPUTS / 50, INPUTS - INPUTS / 50);
    }

    private static TestHost newHost() {
        return new TestHost(20, 1 << 20);
    }

    private static String outcome(TestHost host, String source, String... arguments) {
        try {
            return RESULT + host.run(source, arguments).replaceAll(": 0x\\w+", "");
        } catch (LuaError e) {
            return Values.describe(e.value()).toString();
        } catch (SyntaxException | MemoryLimitException | TestHost.OutOfTime expected) {
            return expected.getClass().getName();
        } catch (RuntimeException | StackOverflowError e) {
            throw new AssertionError("Failed on " + source + " with " + List.of(arguments), e);
        }
    }

    private String damagedProgram() {
        List<String> tokens = new ArrayList<>();
        for (int count = random.nextInt(1, 4); count > 0; count--) {
            tokens.addAll(List.of(pick(STATEMENTS).split(" ")));
        }
        for (int count = random.nextInt(3); count > 0; count--) {
            tokens.set(random.nextInt(tokens.size()), join(TOKENS, 3));
        }
        return String.join(" ", tokens);
    }

    private String join(List<String> pieces, int limit) {
        return Stream.generate(() -> pick(pieces)).limit(random.nextInt(limit)).collect(Collectors.joining());
    }

    private String pick(List<String> pieces) {
        return pieces.get(random.nextInt(pieces.size()));
    }
}
