package io.mortise.core.setting;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.bytes.Words;
import io.mortise.api.host.StartupException;
import io.mortise.api.setting.Format;
import io.mortise.api.setting.Setting;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;

/**
 * One line of a config file, or one option of the command line.
 *
 * @param origin where it stands, for messages
 * @param name the setting's name as it was typed
 * @param words its values
 * @param mayWait whether it stood after {@link #PLUGIN_PREFIX}
 */
record Directive(String origin, String name, List<String> words, boolean mayWait) {

    /**
     * Marks a setting that waits for its plug-in if that is absent. Any other unknown name stops the start, even beside a
     * refused jar, since it may be a misspelt protection or belong to the bundle that enforces one.
     */
    static final String PLUGIN_PREFIX = "plugin-setting";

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
        return new Directive(origin, words.get(0).toString(), values, false);
    }

    Directive withoutPrefix() throws StartupException {
        if (!name.equalsIgnoreCase(PLUGIN_PREFIX)) {
            return this;
        }
        if (words.isEmpty()) {
            throw fault("'" + PLUGIN_PREFIX + "' needs a name and a value");
        }
        return new Directive(origin, words.get(0), words.subList(1, words.size()), true);
    }

    /** The text for the setting's parser, from all its lines in their order. There must be one at least. */
    static String textOf(Setting<?> setting, List<Directive> lines) {
        return switch (setting.format().shape()) {
            case WORD, WORDS -> lines.get(lines.size() - 1).text();
            case LINES -> sinceCleared(lines).stream().map(Directive::text).collect(Collectors.joining(" "));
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

    void checkCount(Setting<?> setting) throws StartupException {
        Format.Shape shape = setting.format().shape();
        if (words.isEmpty() && shape != Format.Shape.REPEATED) {
            throw fault("'" + setting.name() + "' needs a value");
        }
        if (words.size() > 1 && shape == Format.Shape.WORD) {
            throw fault("'" + setting.name() + "' needs one value, not " + words.size());
        }
    }

    private String text() {
        return String.join(" ", words);
    }

    StartupException fault(String reason) {
        return new StartupException(origin + ": " + reason);
    }
}
