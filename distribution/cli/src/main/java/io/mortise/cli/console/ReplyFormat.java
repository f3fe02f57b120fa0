package io.mortise.cli.console;

import io.mortise.client.ByteString;
import io.mortise.client.Reply;
import io.mortise.client.Reply.Attributed;
import io.mortise.client.Reply.Scalar;
import java.io.PrintStream;
import java.util.Arrays;

/** A way to print replies. None shows RESP3 attributes. */
public interface ReplyFormat {
    /** Prints a reply, and what ends it. */
    void print(Reply reply, PrintStream out);

    /** Returns the reply without its attributes. */
    static Reply bare(Reply reply) {
        return reply instanceof Attributed attributed ? bare(attributed.value()) : reply;
    }

    /** Returns a scalar's content; that of a verbatim string lacks the {@code txt:} before it. */
    static byte[] content(Scalar scalar) {
        byte[] bytes = scalar.bytes().toArray();
        int start = scalar.kind() == Scalar.Kind.VERBATIM ? Math.min("txt:".length(), bytes.length) : 0;
        return start == 0 ? bytes : Arrays.copyOfRange(bytes, start, bytes.length);
    }

    /** Returns {@code true} or {@code false} for a boolean. */
    static String truth(Scalar scalar) {
        return Boolean.toString(scalar.bytes().equals(ByteString.of("t")));
    }
}
