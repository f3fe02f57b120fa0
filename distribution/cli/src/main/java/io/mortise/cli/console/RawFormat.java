package io.mortise.cli.console;

import io.mortise.client.Reply;
import io.mortise.client.Reply.Aggregate;
import io.mortise.client.Reply.Scalar;
import java.io.PrintStream;
import java.util.List;

/** For a pipe: the unquoted bytes, with one separator between elements and another after each reply. */
public record RawFormat(String between, String after) implements ReplyFormat {
    @Override
    public void print(Reply reply, PrintStream out) {
        printPart(reply, out);
        out.print(after);
    }

    private void printPart(Reply reply, PrintStream out) {
        Reply bare = ReplyFormat.bare(reply);
        if (bare instanceof Aggregate aggregate) {
            List<Reply> elements = aggregate.elements();
            for (int index = 0; index < elements.size(); index++) {
                if (index > 0) {
                    out.print(aggregate.kind() == Aggregate.Kind.MAP && index % 2 == 1 ? " " : between);
                }
                printPart(elements.get(index), out);
            }
        } else if (bare instanceof Scalar scalar) {
            if (scalar.kind() == Scalar.Kind.BOOLEAN) {
                out.print("(" + ReplyFormat.truth(scalar) + ")");
            } else {
                out.writeBytes(ReplyFormat.content(scalar));
            }
            if (scalar.isError()) {
                out.print('\n');
            }
        }
    }
}
