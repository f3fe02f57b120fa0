package io.mortise.core.setting;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.bytes.Words;
import io.mortise.api.host.StartupException;
import io.mortise.api.setting.Format;
import io.mortise.api.setting.Setting;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * One line of a config file, or one option of the command line.
 *
 * @param origin where it stands, for messages
 * @param name the setting's name as it was typed
 * @param words its values
 * @param mayWait whether it stood after {@link #PLUGIN_PREFIX}
 * @param syntaxError the message for a line that could not be read, which then has no name and no values
 */
record Directive(
        String origin,
        String name,
        List<String> words,
        boolean mayWait,
        @Nullable String syntaxError) {

    /**
     * Marks a setting that waits for its plug-in if that is absent. Any other unknown name stops the start, even beside a
     * refused jar, since it may be a misspelt protection or belong to the bundle that enforces one.
     */
    static final String PLUGIN_PREFIX = "plugin-setting";

    /** How {@code --save '""'} arrives, as container images and service files often spell it. */
    private static final Set<List<String>> QUOTED_EMPTY = Set.of(List.of("\"\""), List.of("''"));

    /** Stands for a line that could not be read, so that all faults are reported together and in their order. */
    static Directive malformed(String origin, StartupException fault) {
        return new Directive(origin, "", List.of(), false, fault.getMessage());
    }

    /** Splits a line that is not blank. */
    static Directive parse(String origin, String line) throws StartupException {
        List<Bytes> words = Words.split(Bytes.of(line));
        if (words == null) {
            throw new StartupException(origin + ": unbalanced quotes");
        }
        if (!words.stream().allMatch(Bytes::isUtf8)) {
            throw new StartupException(origin + ": the \\x escapes do not spell UTF-8 text");
        }
        List<String> values =
                words.stream().skip(1).map(Bytes::toString).collect(Collectors.toCollection(ArrayList::new));
        return new Directive(origin, words.get(0).toString(), values, false, null);
    }

    Directive withoutPrefix() throws StartupException {
        if (!name.equalsIgnoreCase(PLUGIN_PREFIX)) {
            return this;
        }
        if (words.isEmpty()) {
            throw fault("'" + PLUGIN_PREFIX + "' needs a name and a value");
        }
        return new Directive(origin, words.get(0), words.subList(1, words.size()), true, null);
    }

    /** The text for the setting's parser, from all its lines in their order. There must be one at least. */
    static String textOf(Setting<?> setting, List<Directive> lines) {
        return switch (setting.format().shape()) {
            case WORD -> lines.get(lines.size() - 1).text();
            case WORDS -> lines.get(lines.size() - 1).unquoted().text();
            case LINES ->
                sinceCleared(lines.stream().map(Directive::unquoted).toList()).stream()
                        .map(Directive::text)
                        .collect(Collectors.joining(" "));
            case REPEATED ->
                Format.repeated()
                        .print(sinceCleared(lines).stream()
                                .map(Directive::words)
                                .toList());
        };
    }

    /** The lines after the last one whose value is empty. */
    static List<Directive> sinceCleared(List<Directive> lines) {
        int start = lines.size();
        while (start > 0 && !lines.get(start - 1).words.equals(List.of(""))) {
            start--;
        }
        return lines.subList(start, lines.size());
    }

    void checkSyntax() throws StartupException {
        if (syntaxError != null) {
            throw new StartupException(syntaxError);
        }
    }

    void checkCount(Setting<?> setting) throws StartupException {
        Format.Shape shape = setting.format().shape();
        if (words.isEmpty() && shape != Format.Shape.REPEATED) {
            throw fault("'" + setting.name() + "' needs a value");
        }
        if (words.size() > 1 && shape == Format.Shape.WORD) {
            throw fault("'" + setting.name() + "' needs one value, not " + words.size());
        }
    }

    private Directive unquoted() {
        return QUOTED_EMPTY.contains(words) ? new Directive(origin, name, List.of(""), mayWait, null) : this;
    }

    private String text() {
        return String.join(" ", words);
    }

    StartupException fault(String reason) {
        return new StartupException(origin + ": " + reason);
    }
}
