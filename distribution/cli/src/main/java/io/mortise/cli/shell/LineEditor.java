package io.mortise.cli.shell;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.mortise.cli.console.LineSyntax;
import io.mortise.client.ByteString;
import java.nio.file.Path;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import org.jline.reader.Candidate;
import org.jline.reader.ParsedLine;
import org.jline.reader.impl.DefaultParser;
import org.jline.reader.impl.LineReaderImpl;
import org.jline.reader.impl.history.DefaultHistory;
import org.jline.terminal.Terminal;
import org.jline.utils.AttributedString;
import org.jline.utils.AttributedStringBuilder;
import org.jline.utils.AttributedStyle;
import org.jspecify.annotations.Nullable;

/** JLine's editor with the catalog's hints and completions, and a history that leaves out passwords. */
final class LineEditor extends LineReaderImpl {
    private CommandCatalog catalog = new CommandCatalog(List.of());

    LineEditor(Terminal terminal, @Nullable Path historyFile) {
        super(terminal, "mortise-cli", new HashMap<>());
        // Lines reach the shell as they were typed, with every ! and backslash.
        setOpt(Option.DISABLE_EVENT_EXPANSION);
        setParser(new DefaultParser().escapeChars(null));
        setOpt(Option.CASE_INSENSITIVE);
        unsetOpt(Option.INSERT_TAB);
        unsetOpt(Option.HISTORY_REDUCE_BLANKS);
        setVariable(ERRORS, 0);
        if (historyFile != null) {
            setVariable(HISTORY_FILE, historyFile);
        }
        setHistory(new DefaultHistory() {
            @Override
            public void add(Instant time, String line) {
                if (line.lines().noneMatch(SecretDetector::mayBeIn)) {
                    super.add(time, line);
                }
            }
        });
        setCompleter((reader, line, candidates) -> offer(line, candidates));
        setHighlighter((reader, line) -> withHint(line));
    }

    CommandCatalog catalog() {
        return catalog;
    }

    void use(CommandCatalog fresh) {
        catalog = fresh;
    }

    /** Offers words in the case in which the user has begun this one. */
    private void offer(ParsedLine line, List<Candidate> candidates) {
        boolean lower = !line.word().equals(line.word().toUpperCase(Locale.ROOT));
        catalog.completions(withoutRepeats(line.words().subList(0, line.wordIndex())))
                .map(word ->
                        lower || word.startsWith("@") ? word.toLowerCase(Locale.ROOT) : word.toUpperCase(Locale.ROOT))
                .forEach(word -> candidates.add(new Candidate(word)));
    }

    /** JLine turns suggestions off to draw a line for the last time, so no hint stays on the screen. */
    private AttributedString withHint(String line) {
        AttributedStringBuilder shown = new AttributedStringBuilder();
        // Control characters must not reach the terminal as they are. Each is drawn in the width of one.
        shown.append(line.replaceAll("[\\p{Cntrl}&&[^\n\t]]", "?"));
        int room = terminal.getSize().getColumns() - prompt.columnLength() - shown.columnLength() - 2;
        if (doAutosuggestion && room > 0) {
            List<String> words = LineSyntax.split(line.getBytes(UTF_8)).orElse(List.of()).stream()
                    .map(ByteString::text)
                    .toList();
            String hint = catalog.hint(withoutRepeats(words));
            if (!hint.isEmpty()) {
                shown.append(line.endsWith(" ") ? "" : " ");
                shown.styled(AttributedStyle.DEFAULT.faint(), hint.substring(0, Math.min(hint.length(), room)));
            }
        }
        return shown.toAttributedString();
    }

    private static List<String> withoutRepeats(List<String> words) {
        return !words.isEmpty() && words.get(0).matches("\\d+") ? words.subList(1, words.size()) : words;
    }
}
