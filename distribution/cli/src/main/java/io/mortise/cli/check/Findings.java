package io.mortise.cli.check;

import io.mortise.cli.console.Console;
import java.util.LinkedHashSet;
import java.util.Set;

/** What a check has found, by topic. The same finding on several nodes of a cluster is listed once. */
final class Findings {
    private final Set<String> problems = new LinkedHashSet<>();
    private final Set<String> notes = new LinkedHashSet<>();
    private final Set<String> unchecked = new LinkedHashSet<>();

    /** Something that would fail. */
    void problem(String text) {
        problems.add(text);
    }

    /** Something that may matter, which the check cannot decide. */
    void note(String text) {
        notes.add(text);
    }

    /** Runs a part of the check. A part that the server refuses, as managed services do, is listed as not checked. */
    void attempt(String topic, Runnable part) {
        try {
            part.run();
        } catch (SourceServer.RefusedException e) {
            unchecked.add(topic + ": " + e.getMessage());
        }
    }

    /** Returns whether everything was checked, and nothing would fail. */
    boolean print(Console console) {
        print(console, "Would not work", problems);
        print(console, "Could not be checked", unchecked);
        print(console, "Worth a look", notes);
        boolean passed = problems.isEmpty() && unchecked.isEmpty();
        console.printLine(
                passed
                        ? "\n[OK] Nothing was found that would not work."
                        : "\n[ERR] " + problems.size() + " problem(s); " + unchecked.size() + " part(s) not checked.");
        return passed;
    }

    /** The texts hold names from the server, which must not control the terminal. */
    private static void print(Console console, String heading, Set<String> texts) {
        if (!texts.isEmpty()) {
            console.printLine("\n" + heading + ":");
            texts.forEach(text -> console.printLine("  - " + text.replaceAll("\\p{Cc}", "?")));
        }
    }
}
