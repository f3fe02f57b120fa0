package io.mortise.core.command;

import java.util.Locale;

/**
 * One {@code rename-command} line.
 *
 * @param from the word that clients can no longer use
 * @param to the word that they use instead; empty if there is none
 */
public record Rename(String from, String to) {

    public Rename {
        from = from.toLowerCase(Locale.ROOT);
        to = to.toLowerCase(Locale.ROOT);
    }
}
