package io.mortise.scripting;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.command.Protocol;
import io.mortise.api.command.Reply;
import io.mortise.lua.number.Casts;
import io.mortise.lua.runtime.Interpreter;
import io.mortise.lua.runtime.LuaString;
import io.mortise.lua.runtime.LuaTable;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Turns a script's result into a reply. It ignores metatables. */
final class LuaToReply {
    /** This also ends a table that holds itself. */
    private static final int MAX_DEPTH = 1000;

    private final Interpreter lua;
    private final Reply reply;

    /** The protocol that the script has chosen, which decides how a boolean is sent. */
    private final Protocol scriptsProtocol;

    LuaToReply(Interpreter lua, Reply reply, Protocol scriptsProtocol) {
        this.lua = lua;
        this.reply = reply;
        this.scriptsProtocol = scriptsProtocol;
    }

    void write(@Nullable Object value, int depth) {
        if (value instanceof LuaString string) {
            reply.bulk(Bytes.wrap(string.bytes()));
        } else if (value instanceof Double number) {
            reply.integer(Casts.toLong(number));
        } else if (value instanceof LuaTable table) {
            writeTable(table, depth + 1);
        } else if (value instanceof Boolean truth && scriptsProtocol == Protocol.RESP3) {
            reply.bool(truth);
        } else if (value instanceof Boolean truth && truth) {
            reply.integer(1);
        } else {
            reply.nil();
        }
    }

    private void writeTable(LuaTable table, int depth) {
        lua.work(table.positionCount());
        if (depth > MAX_DEPTH) {
            reply.error("ERR reached lua stack limit");
        } else if (!writeScalar(table) && !writeEntries(table, depth)) {
            writeArray(table, depth);
        }
    }

    private boolean writeScalar(LuaTable table) {
        if (table.get(ReplyFields.ERROR) instanceof LuaString error) {
            reply.error(ReplyFields.asCString(error));
        } else if (table.get(ReplyFields.OK) instanceof LuaString status) {
            reply.status(ReplyFields.asCString(status).toString());
        } else if (table.get(ReplyFields.DOUBLE) instanceof Double number) {
            reply.decimal(number);
        } else if (table.get(ReplyFields.BIG_NUMBER) instanceof LuaString digits) {
            reply.bigNumber(
                    Bytes.wrap(digits.toString().replaceAll("[\r\n]", " ").getBytes(ISO_8859_1)));
        } else if (table.get(ReplyFields.VERBATIM) instanceof LuaTable verbatim
                && verbatim.get(ReplyFields.VERBATIM_FORMAT) instanceof LuaString format
                && verbatim.get(ReplyFields.VERBATIM_TEXT) instanceof LuaString text) {
            byte[] padded = (format + "   ").getBytes(ISO_8859_1);
            reply.verbatim(Bytes.wrap(padded, 0, ReplyFields.FORMAT_LENGTH), Bytes.wrap(text.bytes()));
        } else {
            return false;
        }
        return true;
    }

    private boolean writeEntries(LuaTable table, int depth) {
        boolean isMap = table.get(ReplyFields.MAP) instanceof LuaTable;
        if (!(table.get(isMap ? ReplyFields.MAP : ReplyFields.SET) instanceof LuaTable entries)) {
            return false;
        }
        lua.work(entries.positionCount());
        int[] positions = IntStream.iterate(entries.nextPosition(0), at -> at >= 0, at -> entries.nextPosition(at + 1))
                .toArray();
        if (isMap) {
            reply.map(positions.length);
        } else {
            reply.set(positions.length);
        }
        for (int position : positions) {
            write(entries.keyAt(position), depth);
            if (isMap) {
                write(entries.valueAt(position), depth);
            }
        }
        return true;
    }

    /** An array ends at its first nil. */
    private void writeArray(LuaTable table, int depth) {
        int begun = reply.begin();
        int length = 0;
        for (Object item; (item = table.get(length + 1)) != null; length++) {
            write(item, depth);
        }
        reply.endArray(begun, length);
    }
}
