package io.mortise.scripting;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.bytes.Doubles;
import io.mortise.api.bytes.Numbers;
import io.mortise.lua.runtime.Interpreter;
import io.mortise.lua.runtime.LuaTable;
import io.mortise.protocol.InputBuffer;
import io.mortise.protocol.RespReader;
import io.mortise.protocol.RespType;
import java.io.IOException;
import java.io.UncheckedIOException;
import org.jspecify.annotations.Nullable;

/** Turns a command's reply, in either protocol, into a Lua value. It must not poll, which could overwrite the reply. */
final class ReplyToLua {
    private final Interpreter lua;
    private final RespReader reader;

    private ReplyToLua(Interpreter lua, Bytes reply) {
        this.lua = lua;
        this.reader = new RespReader(InputBuffer.of(reply));
    }

    static @Nullable Object convert(Interpreter lua, Bytes reply) {
        if (reply.at(0) == ':') { // The most common reply needs no reader.
            return (double) Numbers.parseOr(reply.slice(1, reply.length() - 2), 0);
        }
        return new ReplyToLua(lua, reply).read();
    }

    static LuaTable error(Interpreter lua, Bytes message) {
        LuaTable error = ReplyFields.wrap(lua, ReplyFields.ERROR, ReplyFields.copy(lua, message));
        error.set(ReplyFields.ALREADY_COUNTED, true);
        return error;
    }

    private @Nullable Object read() {
        try {
            return convert(reader.next(), reader.content());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private @Nullable Object convert(RespType type, Bytes content) {
        return switch (type) {
            case STATUS -> ReplyFields.wrap(lua, ReplyFields.OK, ReplyFields.copy(lua, content));
            case ERROR, BULK_ERROR -> error(lua, content);
            case BIG_NUMBER -> ReplyFields.wrap(lua, ReplyFields.BIG_NUMBER, ReplyFields.copy(lua, content));
            case INTEGER -> (double) Numbers.parseOr(content, 0);
            case BOOLEAN -> content.at(0) == 't';
            case NULL -> null;
            case NIL, NIL_ARRAY -> false;
            case DOUBLE -> ReplyFields.wrap(lua, ReplyFields.DOUBLE, Doubles.parseSaturating(content));
            case BULK -> ReplyFields.copy(lua, content);
            case VERBATIM -> ReplyFields.wrap(lua, ReplyFields.VERBATIM, verbatim(content));
            case MAP, ATTRIBUTES -> ReplyFields.wrap(lua, ReplyFields.MAP, readEntries(reader.count(), true));
            case SET -> ReplyFields.wrap(lua, ReplyFields.SET, readEntries(reader.count(), false));
            case ARRAY, PUSH -> readArray(reader.count());
        };
    }

    private LuaTable readArray(int size) {
        LuaTable array = LuaTable.forList(lua.memory(), size);
        for (int index = 1; index <= size; index++) {
            array.set(index, read());
        }
        return array;
    }

    private LuaTable readEntries(int size, boolean hasValues) {
        LuaTable entries = new LuaTable(lua.memory());
        for (int entry = 0; entry < size; entry++) {
            entries.set(read(), hasValues ? read() : (Object) true);
        }
        return entries;
    }

    private LuaTable verbatim(Bytes content) {
        Bytes text = content.slice(ReplyFields.FORMAT_LENGTH + 1, content.length());
        LuaTable verbatim = ReplyFields.wrap(lua, ReplyFields.VERBATIM_TEXT, ReplyFields.copy(lua, text));
        verbatim.set(ReplyFields.VERBATIM_FORMAT, ReplyFields.copy(lua, content.slice(0, ReplyFields.FORMAT_LENGTH)));
        return verbatim;
    }
}
