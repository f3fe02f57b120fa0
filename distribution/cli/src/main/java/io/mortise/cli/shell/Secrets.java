package io.mortise.cli.shell;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.mortise.cli.console.Words;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * Tells the lines that may hold a password. It errs towards yes, and also knows a line that the server would refuse, or
 * that was pasted with its program's name: those hold the same password.
 */
final class Secrets {
    private static final Pattern SENSITIVE = Pattern.compile("(?is)\\s*(-?\\d+\\s+)?("
            + "auth\\b.*"
            + "|(hello|migrate)\\s.*\\bauth2?\\b.*"
            + "|acl\\s+setuser\\b.*"
            + "|(config|sentinel)\\s.*\\bset\\s.*(pass|auth|secret).*"
            + "|\\S*-cli\\s.*)");

    private Secrets() {}

    static boolean mayBeIn(String line) {
        String plain = Words.split(line.getBytes(UTF_8))
                .map(words -> words.stream().map(Words::keyword).collect(Collectors.joining(" ")))
                .orElseGet(() -> line.replaceAll("[\"']", ""));
        return SENSITIVE.matcher(plain).matches();
    }
}
