package io.mortise.lua;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import io.mortise.lua.library.Library;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Runs the official test suite of Lua 5.1, from the folder that {@code -Dlua.suite} names. It leaves out the files
 * {@code api}, {@code code}, {@code db}, {@code files}, {@code main} and {@code verybig}, which are about the C API,
 * {@code debug} and {@code io}. Of the others it leaves out the lines that need those, or {@code os}, modules, userdata
 * or precompiled chunks.
 *
 * <p>Three passages test what differs on purpose. {@code big} 3-11 expects an error that {@code pcall} can catch for a string
 * of 4 GB, where the memory limit ends the run. {@code calls} 249-250 expects {@code load} to stop reading at a syntax
 * error. {@code gc} 111-112 counts the steps of an incremental collection.
 */
@EnabledIfSystemProperty(named = "lua.suite", matches = ".+")
class LuaSuiteTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            attrib     | 1-232
            big        | 3-11 15
            calls      | 241-246 249-250 270-285
            closure    | 276-277 409-419
            constructs | 189
            errors     | 111 142 150-167
            events     | 301-319 328-355
            gc         | 111-112 203-255 287-310
            literals   | 115-119 160-173
            locals     |
            math       | 124-142 162-163
            nextvar    |
            pm         |
            sort       |
            strings    | 147-172
            vararg     |
            """)
    void theFilePasses(String name, String skippedLines) throws IOException {
        Path file = Path.of(System.getProperty("lua.suite"), name + ".lua");
        String[] lines = Files.readString(file, ISO_8859_1).split("\n", -1);
        for (String range : skippedLines == null ? new String[0] : skippedLines.split(" ")) {
            String[] ends = range.split("-");
            Arrays.fill(lines, Integer.parseInt(ends[0]) - 1, Integer.parseInt(ends[ends.length - 1]), "");
        }
        String source = String.join("\n", lines);
        assertThat(run(new TestHost(Long.MAX_VALUE, 1 << 30), name, source)).isEqualTo("passed");
        assertThat(run(new TestHost(Long.MAX_VALUE, 1 << 30).compilingEarly(), name, source))
                .isEqualTo("passed");
    }

    private static String run(TestHost host, String name, String source) {
        host.globals
                .function("print", call -> 0)
                .function("stat", call -> 0)
                .value(
                        "os",
                        new Library().function("clock", call -> call.result(0)).table());
        // The line of "errors" that defines y uses debug too. "big" yields, so the suite runs it as a coroutine.
        String driver = "local source, name = ... local file = assert(loadstring(source, name))"
                + " if name == '@errors.lua' then function y() return 1 + y() end end"
                + " if name ~= '@big.lua' then file() else file = coroutine.wrap(file) assert(file() .. file() == 'ba') end return 'passed'";
        return host.run(driver, source, "@" + name + ".lua");
    }
}
