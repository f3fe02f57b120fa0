package io.mortise.scripting;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.command.CommandException;
import io.mortise.lua.compiler.FunctionCompiler;
import io.mortise.lua.library.Chunks;
import io.mortise.lua.runtime.Dispatcher;
import io.mortise.lua.runtime.Interpreter;
import io.mortise.lua.runtime.MemoryAccount;
import io.mortise.lua.runtime.MemoryLimitException;
import io.mortise.lua.runtime.Prototype;
import io.mortise.lua.syntax.FunctionBody;
import io.mortise.lua.syntax.SyntaxException;
import io.mortise.spi.SystemServer;

/** Compiles the source of a script or a library, within the memory limit. */
final class Compilation extends LimitedRun {
    Compilation(ScriptRunner runner, SystemServer server) {
        super(runner.memoryLimit, server);
    }

    /** Throws a {@link CommandException} whose text starts with the prefix if the source cannot be compiled. */
    Result compile(Bytes source, String chunkName, String errorPrefix) {
        Interpreter lua =
                Dispatcher.newInterpreter(this, new MemoryAccount(), Sandbox.GLOBALS, Sandbox.STRING_METATABLE);
        try (lua) {
            FunctionBody tree = Chunks.parse(lua, ReplyFields.copy(lua, source).bytes(), chunkName);
            return new Result(tree, FunctionCompiler.compile(tree, chunkName, Sandbox.KNOWN_KEYS));
        } catch (SyntaxException e) {
            throw new CommandException(Bytes.wrap((errorPrefix + e.getMessage()).getBytes(ISO_8859_1)));
        } catch (MemoryLimitException | OutOfMemoryError e) {
            throw new CommandException(errorPrefix + errorFor(lua, e));
        }
    }

    /** Compiling takes time in proportion to the source, which the memory limit bounds. */
    @Override
    public void poll() {}

    record Result(FunctionBody tree, Prototype code) {}
}
