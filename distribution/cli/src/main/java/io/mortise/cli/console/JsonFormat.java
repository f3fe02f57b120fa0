package io.mortise.cli.console;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.mortise.client.Reply;
import io.mortise.client.Reply.Aggregate;
import io.mortise.client.Reply.Scalar;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.util.HexFormat;
import java.util.List;

/** One line of JSON for each reply. As in {@code redis-cli}, bytes beyond ASCII are printed as they are. */
public record JsonFormat() implements ReplyFormat {

    @Override
    public void print(Reply reply, PrintStream out) {
        printValue(reply, out);
        out.print('\n');
    }

    private static void printValue(Reply reply, PrintStream out) {
        Reply bare = ReplyFormat.bare(reply);
        if (bare instanceof Aggregate aggregate) {
            printAggregate(aggregate.elements(), aggregate.kind() == Aggregate.Kind.MAP, out);
        } else if (bare instanceof Scalar scalar) {
            switch (scalar.kind()) {
                case INTEGER, DOUBLE, BIG_NUMBER -> out.print(scalar.text());
                case BOOLEAN -> out.print(ReplyFormat.truth(scalar));
                case STATUS, BULK, VERBATIM -> printString(ReplyFormat.content(scalar), out);
                case ERROR, BULK_ERROR -> {
                    out.print("error:");
                    printString(ReplyFormat.content(scalar), out);
                }
            }
        } else {
            out.print("null");
        }
    }

    private static void printAggregate(List<Reply> elements, boolean isMap, PrintStream out) {
        out.print(isMap ? '{' : '[');
        for (int index = 0; index < elements.size(); index++) {
            out.print(index == 0 ? "" : ",");
            if (isMap) {
                printName(ReplyFormat.bare(elements.get(index++)), out);
                out.print(':');
            }
            printValue(elements.get(index), out);
        }
        out.print(isMap ? '}' : ']');
    }

    /** A map's key may be any reply, but a name in JSON has to be a string. */
    private static void printName(Reply key, PrintStream out) {
        if (key instanceof Scalar scalar && scalar.kind() != Scalar.Kind.BOOLEAN) {
            printString(ReplyFormat.content(scalar), out);
        } else {
            ByteArrayOutputStream json = new ByteArrayOutputStream();
            printValue(key, new PrintStream(json, true, UTF_8));
            printString(json.toByteArray(), out);
        }
    }

    private static void printString(byte[] bytes, PrintStream out) {
        ByteArrayOutputStream json = new ByteArrayOutputStream(bytes.length + 2);
        json.write('"');
        for (byte each : bytes) {
            int shortEscape = "\"\\\b\f\n\r\t".indexOf(each);
            if (shortEscape >= 0) {
                json.write('\\');
                json.write("\"\\bfnrt".charAt(shortEscape));
            } else if (each >= 0 && each < ' ') {
                json.writeBytes(("\\u00" + HexFormat.of().toHexDigits(each)).getBytes(UTF_8));
            } else {
                json.write(each);
            }
        }
        json.write('"');
        out.writeBytes(json.toByteArray());
    }
}
