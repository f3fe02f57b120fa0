package io.mortise.json;

import io.mortise.api.command.Call;
import io.mortise.api.command.CommandException;
import io.mortise.api.command.Protocol;
import io.mortise.api.command.Reply;
import io.mortise.json.text.JsonWriter;
import io.mortise.json.tree.Kind;
import io.mortise.json.tree.Limits;
import io.mortise.json.tree.Node;

/** The ways in which {@code JSON.GET} and {@code JSON.ARRPOP} can give a value to a RESP3 client. */
enum ReplyFormat {
    /** As JSON text. */
    TEXT,
    /** Null, booleans and numbers as RESP3's own types, and any other value as JSON text. */
    EXPAND1,
    /** Wholly in RESP3's types. */
    EXPAND;

    /**
     * Parses the value of a {@code FORMAT} option.
     *
     * @param textName the command's name for {@link #TEXT}
     */
    static ReplyFormat parse(Call call, int position, String textName) {
        for (ReplyFormat format : values()) {
            if (call.is(position, format == TEXT ? textName : format.name())) {

                return format;
            }
        }
        throw new CommandException("ERR wrong reply format");
    }

    /** Refuses a {@code FORMAT} option from a RESP2 client. */
    static void requireResp3(Call call) {
        if (call.reply().protocol() == Protocol.RESP2) {
            throw new CommandException("ERR FORMAT argument is not supported on RESP2");
        }
    }

    /** Writes a number as an integer if it fits one, and otherwise as a double. */
    static void writeNumber(Reply reply, Node number) {
        if (number.kind() == Kind.INTEGER) {
            reply.integer(number.asLong());
        } else {
            reply.decimal(number.asDouble());
        }
    }

    void write(Reply reply, Node value, JsonWriter.Layout layout, Limits limits) {
        Kind kind = value.kind();
        if (this == TEXT || (this == EXPAND1 && (kind == Kind.STRING || kind.isContainer()))) {
            reply.bulk(new JsonWriter(layout, limits).value(value).text());
            return;
        }
        switch (kind) {
            case NULL -> reply.nil();
            case BOOLEAN -> reply.bool(value.isTrue());
            case INTEGER, UNSIGNED, DOUBLE -> writeNumber(reply, value);
            case STRING -> reply.bulk(value.asString());
            case ARRAY -> reply.array(value.size());
            case OBJECT -> reply.map(value.size());
        }
        for (Node child = value.child(0); child != null; child = child.next()) {
            if (child.isMember()) {
                reply.bulk(child.name());
            }
            write(reply, child, layout, limits);
        }
    }
}
