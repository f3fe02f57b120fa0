package io.mortise.cli.shell;

import static java.util.stream.Collectors.joining;

import io.mortise.cli.console.CliException;
import io.mortise.cli.console.Console;
import io.mortise.cli.console.HumanFormat;
import io.mortise.cli.console.LineSyntax;
import io.mortise.cli.console.ReplyFormat;
import io.mortise.client.Reply;
import io.mortise.client.Reply.Scalar;
import io.mortise.client.Request;
import java.io.PrintStream;
import java.util.Set;

/** Decides how each reply and push is shown. */
public record ReplyDisplay(Console console, ReplyFormat format, boolean showsPushes, boolean failsOnError) {
    /** The commands whose reply is a text of several lines, which quotes would make unreadable. */
    private static final Set<String> REPORTS = Set.of(
            "info",
            "lolwut",
            "client info",
            "client list",
            "cluster info",
            "cluster nodes",
            "latency doctor",
            "latency graph",
            "memory doctor",
            "memory malloc-stats");

    /** Returns a display that prints somewhere else. */
    ReplyDisplay to(PrintStream out) {
        Console other = new Console(
                console.in(),
                out,
                console.err(),
                console.readsTerminal(),
                console.writesTerminal(),
                console.environment());
        return new ReplyDisplay(other, format, showsPushes, failsOnError);
    }

    /** Whether a person reads the output, who is then also told what the program does on its own. */
    boolean isInteractive() {
        return format instanceof HumanFormat;
    }

    void showReply(Request request, Reply reply) {
        if (reply.isError() && failsOnError) {
            throw new CliException(reply.text());
        }
        if (ReplyFormat.bare(reply) instanceof Scalar text
                && (text.kind() == Scalar.Kind.BULK || text.kind() == Scalar.Kind.VERBATIM)
                && isReport(request)) {
            console.out().writeBytes(ReplyFormat.content(text));
            console.flush();
        } else {
            show(reply);
        }
    }

    /** Shows a push that is no part of pub/sub. */
    void showPush(Reply push) {
        if (!showsPushes) {
            return;
        }
        if (isInteractive()
                && push.leaves().size() > 1
                && push.leaves().get(0).text().equals("invalidate")) {
            console.printLine("-> invalidate: "
                    + push.leaves().stream()
                            .skip(1)
                            .map(key -> "'" + key.escaped() + "'")
                            .collect(joining(", ")));
        } else {
            show(push);
        }
    }

    void show(Reply reply) {
        format.print(reply, console.out());
        console.flush();
    }

    private static boolean isReport(Request request) {
        String name = LineSyntax.keyword(request.argument(0));
        return REPORTS.contains(name)
                || (request.arguments().size() > 1
                        && REPORTS.contains(name + " " + LineSyntax.keyword(request.argument(1))));
    }
}
