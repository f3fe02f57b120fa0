package io.mortise.scripting;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.bytes.Doubles;
import io.mortise.api.bytes.Numbers;
import io.mortise.scripting.lua.Stack;

/** Turns a command's reply, in either protocol, into a Lua value. */
final class ReplyReader {

    private static final int FORMAT_LENGTH = 3;

    private final Stack stack;
    private final Bytes reply;
    private int position;

    ReplyReader(Stack stack, Bytes reply) {
        this.stack = stack;
        this.reply = reply;
    }

    void push() {
        char type = (char) reply.at(position);
        int end = reply.indexOf('\r', position);
        Bytes line = reply.slice(position + 1, end);
        position = end + 2;
        switch (type) {
            case '+' -> stack.pushTable("ok", line);
            case '-' -> stack.pushTable("err", line);
            case '(' -> stack.pushTable("big_number", line);
            case ':' -> stack.push((double) Numbers.parseOr(line, 0));
            case '#' -> stack.push(line.at(0) == 't');
            case '_' -> stack.pushNil();
            case ',' -> wrap("double", () -> stack.push(Doubles.parseSaturating(line)));
            default -> pushSized(type, (int) Numbers.parseOr(line, 0));
        }
    }

    private void pushSized(char type, int size) {
        if (size < 0) {
            stack.push(false);
            return;
        }
        switch (type) {
            case '$' -> stack.push(take(size));
            case '=' -> wrap("verbatim_string", () -> pushVerbatim(take(size)));
            case '%' -> wrap("map", () -> pushEntries(size, this::push));
            case '~' -> wrap("set", () -> pushEntries(size, () -> stack.push(true)));
            default -> pushArray(size);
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

    private Bytes take(int length) {
        Bytes content = reply.slice(position, position + length);
        position += length + 2;
        return content;
    }
}
