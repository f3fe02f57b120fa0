package io.mortise.lua.library;

import io.mortise.lua.compiler.FunctionCompiler;
import io.mortise.lua.runtime.Interpreter;
import io.mortise.lua.runtime.Invocation;
import io.mortise.lua.runtime.LuaClosure;
import io.mortise.lua.runtime.LuaString;
import io.mortise.lua.runtime.Values;
import io.mortise.lua.syntax.FunctionBody;
import io.mortise.lua.syntax.Parser;
import io.mortise.lua.syntax.SyntaxException;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Compiles source code within an interpreter's limits. */
public final class Chunks {
    private static final LuaString READER_CHUNK_NAME = LuaString.of("=(load)");

    private Chunks() {}

    /** Parses a chunk, or throws a {@link SyntaxException}. */
    public static FunctionBody parse(Interpreter lua, byte[] source, String chunkName) {
        return Parser.parse(source, chunkName, bytes -> {
            lua.memory().allocate(bytes);
            lua.work(4);
        });
    }

    /** The function {@code loadstring}. */
    static int loadString(Invocation call) {
        LuaString source = call.string(1);
        return compile(call, source, call.string(2, source));
    }

    /** The function {@code load}. */
    static int load(Invocation call) {
        LuaString name = call.string(2, READER_CHUNK_NAME);
        call.function(1);
        LuaBuffer source = new LuaBuffer(call.interpreter());
        while (true) {
            int count = call.protectedCall(0, error -> error);
            Object piece = null;
            for (; count > 1; count--) {
                piece = call.pop();
            }
            if (!Values.isTrue(call.pop())) {
                return failure(call, piece);
            }
            LuaString text = piece == null ? LuaString.EMPTY : Values.toText(piece);
            if (text == null) {
                return failure(
                        call, call.error("reader function must return a string").value());
            }
            if (text.length() == 0) {
                return compile(call, source.toLuaString(), name);
            }
            source.add(text.bytes());
        }
    }

    private static int compile(Invocation call, LuaString source, LuaString name) {
        String chunkName = name.toCString();
        call.interpreter().workOnBytes(source.length());
        call.memory().allocate(chunkName.length());
        try {
            FunctionBody chunk = parse(call.interpreter(), source.bytes(), chunkName);
            LuaClosure function = new LuaClosure(FunctionCompiler.compile(chunk, chunkName, Map.of()));
            function.setEnvironment(call.interpreter().threadEnvironment());
            return call.result(function);
        } catch (SyntaxException e) {
            call.memory().allocate(e.getMessage().length());
            return failure(call, LuaString.of(e.getMessage()));
        }
    }

    private static int failure(Invocation call, @Nullable Object reason) {
        call.push(null);
        call.push(reason);
        return 2;
    }
}
