package io.mortise.cli.console;

import io.mortise.client.ByteString;
import io.mortise.client.Reply;
import io.mortise.client.Reply.Aggregate;
import io.mortise.client.Reply.Scalar;
import java.io.PrintStream;

/** One line for each reply, with commas between its elements at any depth, and strings quoted as they are typed. */
public record CsvFormat() implements ReplyFormat {
    @Override
    public void print(Reply reply, PrintStream out) {
        printPart(reply, out);
        out.print('\n');
    }

    private static void printPart(Reply reply, PrintStream out) {
        Reply bare = ReplyFormat.bare(reply);
        if (bare instanceof Aggregate aggregate) {
            String separator = "";
            for (Reply element : aggregate.elements()) {
                out.print(separator);
                printPart(element, out);
                separator = ",";
            }
        } else {
            out.print(bare instanceof Scalar scalar ? field(scalar) : "NULL");
        }
    }

    private static String field(Scalar scalar) {
        return switch (scalar.kind()) {
            case INTEGER, DOUBLE, BIG_NUMBER -> scalar.text();
            case BOOLEAN -> ReplyFormat.truth(scalar);
            case ERROR, BULK_ERROR -> "ERROR," + LineSyntax.quote(scalar.bytes());
            case STATUS, BULK, VERBATIM -> LineSyntax.quote(ByteString.of(ReplyFormat.content(scalar)));
        };
    }
}
