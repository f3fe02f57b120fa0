package io.mortise.cli.shell;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.mortise.cli.console.LineSyntax;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * Detects lines that may hold a password, and errs towards yes. It also detects a line that the server would reject, or
 * that was pasted with the program's name in front, because such lines hold the password too.
 */
final class SecretDetector {
    private static final Pattern SENSITIVE = Pattern.compile("(?is)\\s*(-?\\d+\\s+)?("
            + "auth\\b.*"
            + "|(hello|migrate)\\s.*\\bauth2?\\b.*"
            + "|acl\\s+setuser\\b.*"
            + "|(config|sentinel)\\s.*\\bset\\s.*(pass|auth|secret).*"
            + "|\\S*-cli\\s.*)");

    private SecretDetector() {}

    static boolean mayBeIn(String line) {
        String plain = LineSyntax.split(line.getBytes(UTF_8))
                .map(words -> words.stream().map(LineSyntax::keyword).collect(Collectors.joining(" ")))
                .orElseGet(() -> line.replaceAll("[\"']", ""));
        return SENSITIVE.matcher(plain).matches();
    }
}
