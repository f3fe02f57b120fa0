package io.mortise.scripting;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.bytes.Doubles;
import io.mortise.api.bytes.Numbers;
import io.mortise.protocol.InputBuffer;
import io.mortise.protocol.RespReader;
import io.mortise.protocol.RespType;
import io.mortise.scripting.lua.LuaStack;
import java.io.IOException;
import java.io.UncheckedIOException;

/** Turns a command's reply, in either protocol, into a Lua value. */
final class ReplyToLua {

    private static final int FORMAT_LENGTH = 3;

    private final LuaStack stack;
    private final RespReader reader;

    ReplyToLua(LuaStack stack, Bytes reply) {
        this.stack = stack;
        this.reader = new RespReader(InputBuffer.of(reply));
    }

    void push() {
        try {
            push(reader.next(), reader.content());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private void push(RespType type, Bytes content) {
        switch (type) {
            case STATUS -> stack.pushTable("ok", content);
            case ERROR, BULK_ERROR -> stack.pushTable("err", content);
            case BIG_NUMBER -> stack.pushTable("big_number", content);
            case INTEGER -> stack.push((double) Numbers.parseOr(content, 0));
            case BOOLEAN -> stack.push(content.at(0) == 't');
            case NULL -> stack.pushNil();
            case NIL, NIL_ARRAY -> stack.push(false);
            case DOUBLE -> wrap("double", () -> stack.push(Doubles.parseSaturating(content)));
            case BULK -> stack.push(content);
            case VERBATIM -> wrap("verbatim_string", () -> pushVerbatim(content));
            case MAP, ATTRIBUTES -> wrap("map", () -> pushEntries(reader.count(), this::push));
            case SET -> wrap("set", () -> pushEntries(reader.count(), () -> stack.push(true)));
            case ARRAY, PUSH -> pushArray(reader.count());
        }
    }

    private void pushArray(int size) {
        stack.pushTable();
        for (int index = 1; index <= size; index++) {
            push();
            stack.store(index);
        }
    }

    private void pushEntries(int size, Runnable pushValue) {
        stack.pushTable();
        for (int entry = 0; entry < size; entry++) {
            push();
            stack.checkKey();
            pushValue.run();
            stack.store();
        }
    }

    private void pushVerbatim(Bytes content) {
        stack.pushTable("format", content.slice(0, FORMAT_LENGTH));
        stack.pushName("string");
        stack.push(content.slice(FORMAT_LENGTH + 1, content.length()));
        stack.store();
    }

    private void wrap(String field, Runnable pushValue) {
        stack.pushTable();
        stack.pushName(field);
        pushValue.run();
        stack.store();
    }
}
