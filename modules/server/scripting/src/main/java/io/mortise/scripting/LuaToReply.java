package io.mortise.scripting;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.command.Protocol;
import io.mortise.api.command.Reply;
import io.mortise.scripting.lua.LuaStack;
import io.mortise.scripting.lua.LuaType;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;

/** Turns the value on top of the stack into a reply. */
final class LuaToReply {

    /** This also ends a table that holds itself. */
    private static final int MAX_DEPTH = 1000;

    private static final int FORMAT_LENGTH = 3;

    private final LuaStack stack;
    private final Reply reply;
    private final ScriptRun run;
    private int depth;

    LuaToReply(LuaStack stack, Reply reply, ScriptRun run) {
        this.stack = stack;
        this.reply = reply;
        this.run = run;
    }

    void write() {
        write(stack.size());
    }

    private void write(int position) {
        write(position, stack.type(position));
    }

    private void write(int position, LuaType type) {
        switch (type) {
            case STRING -> reply.bulk(stack.string(position));
            case NUMBER -> reply.integer(truncate(stack.number(position)));
            case BOOLEAN -> writeBoolean(stack.isTrue(position));
            case TABLE -> writeTable(position);
            default -> reply.nil();
        }
    }

    /** What is out of range becomes the least integer, as in Redis on x86. */
    private static long truncate(double number) {
        return number < 0x1p63 ? (long) number : Long.MIN_VALUE;
    }

    private void writeBoolean(boolean value) {
        if (run.protocol == Protocol.RESP3) {
            reply.bool(value);
        } else if (value) {
            reply.integer(1);
        } else {
            reply.nil();
        }
    }

    private void writeTable(int table) {
        if (run.mustStop()) {
            throw stack.error("the script was stopped");
        }
        if (depth == MAX_DEPTH || !stack.hasRoom()) {
            reply.error("ERR reached lua stack limit");
            return;
        }
        int top = stack.size();
        depth++;
        if (!writeScalar(table) && !writeVerbatim(table, top)) {
            writeAggregate(table, top + 1);
        }
        depth--;
        stack.dropAbove(top);
    }

    private boolean writeScalar(int table) {
        if (stack.pushFieldIf(table, "err", LuaType.STRING)) {
            reply.error(stack.string(-1));
        } else if (stack.pushFieldIf(table, "ok", LuaType.STRING)) {
            reply.status(stack.string(-1).toString());
        } else if (stack.pushFieldIf(table, "double", LuaType.NUMBER)) {
            reply.decimal(stack.number(-1));
        } else if (stack.pushFieldIf(table, "big_number", LuaType.STRING)) {
            reply.bigNumber(Bytes.of(stack.string(-1).toString().replaceAll("[\r\n]", " ")));
        } else {
            return false;
        }
        return true;
    }

    private boolean writeVerbatim(int table, int top) {
        if (!stack.pushFieldIf(table, "verbatim_string", LuaType.TABLE)) {
            return false;
        }
        boolean whole = stack.pushFieldIf(top + 1, "format", LuaType.STRING)
                && stack.pushFieldIf(top + 1, "string", LuaType.STRING);
        if (whole) {
            byte[] format = (stack.string(-2) + "   ").getBytes(StandardCharsets.UTF_8);
            reply.verbatim(Bytes.wrap(Arrays.copyOf(format, FORMAT_LENGTH)), stack.string(-1));
        }
        stack.dropAbove(top);
        return whole;
    }

    /** The position {@code next} is the first free one. */
    private void writeAggregate(int table, int next) {
        if (stack.pushFieldIf(table, "map", LuaType.TABLE)) {
            reply.map(stack.countEntries(next));
            stack.forEach(next, (key, value) -> {
                write(key);
                write(value);
            });
        } else if (stack.pushFieldIf(table, "set", LuaType.TABLE)) {
            reply.set(stack.countEntries(next));
            stack.forEach(next, (key, value) -> write(key));
        } else {
            writeArray(table, next);
        }
    }

    /** An array ends at its first nil. */
    private void writeArray(int table, int next) {
        int begun = reply.begin();
        int length = 0;
        for (LuaType type; (type = stack.pushElement(table, length + 1)) != LuaType.NIL; length++) {
            write(next, type);
            stack.pop();
        }
        reply.endArray(begun, length);
    }
}
