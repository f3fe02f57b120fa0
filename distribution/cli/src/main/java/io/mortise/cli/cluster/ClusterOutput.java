package io.mortise.cli.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.mortise.cli.console.CliException;
import io.mortise.cli.console.Console;
import java.util.Locale;

/** The messages and questions of the {@code --cluster} subcommands. Colours are used only on a terminal. */
record ClusterOutput(Console console, boolean assumesYes) {
    void step(String text) {
        styled("1", ">>> " + text);
    }

    void ok(String text) {
        styled("32;1", "[OK] " + text);
    }

    void warning(String text) {
        styled("33;1", "[WARNING] " + text);
    }

    void error(String text) {
        styled("31;1", "[ERR] " + text);
    }

    void line(String text) {
        console.printLine(text);
    }

    /** Adds to the current line. */
    void mark(String text) {
        console.print(text);
    }

    String ask(String question) {
        console.print(question);
        byte[] answer = console.readLine();
        if (answer == null) {
            throw new CliException(
                    "\n*** Aborting: the input ended with no answer. Options such as --cluster-yes give them.");
        }
        return new String(answer, UTF_8).strip();
    }

    /** Returns only if the operator agrees. */
    void confirm(String question) {
        if (!assumesYes && !ask(question + " (type 'yes' to accept): ").equals("yes")) {
            throw new CliException("*** Aborting...");
        }
    }

    static String twoDecimals(double number) {
        return String.format(Locale.ROOT, "%.2f", number);
    }

    private void styled(String style, String text) {
        boolean coloured = console.writesTerminal() && !console.environment().containsKey("NO_COLOR");
        console.printLine(coloured ? "\033[" + style + "m" + text + "\033[0m" : text);
    }
}
