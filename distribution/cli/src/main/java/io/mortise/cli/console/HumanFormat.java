package io.mortise.cli.console;

import io.mortise.client.Reply;
import io.mortise.client.Reply.Aggregate;
import io.mortise.client.Reply.Scalar;
import java.io.PrintStream;
import java.util.List;

/** For a terminal: types are named, strings quoted, and elements numbered and indented. */
public record HumanFormat() implements ReplyFormat {
    @Override
    public void print(Reply reply, PrintStream out) {
        print(reply, "", out);
        out.print('\n');
    }

    private static void print(Reply reply, String indent, PrintStream out) {
        Reply bare = ReplyFormat.bare(reply);
        if (bare instanceof Aggregate aggregate) {
            printAggregate(aggregate, indent, out);
        } else if (bare instanceof Scalar scalar) {
            printScalar(scalar, out);
        } else {
            out.print("(nil)");
        }
    }

    private static void printScalar(Scalar scalar, PrintStream out) {
        switch (scalar.kind()) {
            case BULK -> out.print(LineSyntax.quote(scalar.bytes()));
            case BOOLEAN -> out.print("(" + ReplyFormat.truth(scalar) + ")");
            case INTEGER -> out.print("(integer) " + scalar.text());
            case DOUBLE -> out.print("(double) " + scalar.text());
            case BIG_NUMBER -> out.print("(big number) " + scalar.text());
            case STATUS, VERBATIM, ERROR, BULK_ERROR -> {
                out.print(scalar.isError() ? "(error) " : "");
                out.writeBytes(ReplyFormat.content(scalar));
            }
        }
    }

    private static void printAggregate(Aggregate aggregate, String indent, PrintStream out) {
        List<Reply> elements = aggregate.elements();
        if (elements.isEmpty()) {
            out.print(
                    switch (aggregate.kind()) {
                        case ARRAY -> "(empty array)";
                        case MAP -> "(empty hash)";
                        case SET -> "(empty set)";
                        case PUSH -> "(empty push)";
                    });
            return;
        }
        String sign = switch (aggregate.kind()) {
            case ARRAY, PUSH -> ") ";
            case MAP -> "# ";
            case SET -> "~ ";
        };
        int step = entrySize(aggregate);
        int width = (elements.size() / step + sign).length();
        String deeper = indent + " ".repeat(width);
        for (int index = 0; index < elements.size(); index += step) {
            String label = (index / step + 1) + sign;
            out.print((index == 0 ? "" : "\n" + indent) + " ".repeat(width - label.length()) + label);
            print(elements.get(index), deeper, out);
            if (aggregate.kind() == Aggregate.Kind.MAP) {
                Reply value = elements.get(index + 1);
                out.print(takesSeveralLines(value) ? " => \n" + deeper : " => ");
                print(value, deeper, out);
            }
        }
    }

    private static boolean takesSeveralLines(Reply reply) {
        if (!(ReplyFormat.bare(reply) instanceof Aggregate aggregate)
                || aggregate.elements().isEmpty()) {
            return false;
        }
        int step = entrySize(aggregate);
        return aggregate.elements().size() > step
                || takesSeveralLines(aggregate.elements().get(step - 1));
    }

    private static int entrySize(Aggregate aggregate) {
        return aggregate.kind() == Aggregate.Kind.MAP ? 2 : 1;
    }
}
