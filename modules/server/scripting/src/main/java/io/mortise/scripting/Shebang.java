package io.mortise.scripting;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.bytes.Words;
import io.mortise.api.command.CommandException;
import java.util.List;

/**
 * A first line such as {@code #!lua name=jobs}.
 *
 * @param code the rest of the source, from the line break on, so that its lines keep their numbers
 */
record Shebang(Bytes engine, List<Bytes> options, Bytes code) {

    private static final Bytes MARK = Bytes.of("#!");

    static boolean begins(Bytes source) {
        return source.startsWith(MARK);
    }

    /** Splits a source that has one, or throws the error. */
    static Shebang of(Bytes source, String errorIfMalformed) {
        int end = source.indexOf('\n', 0);
        List<Bytes> words = end < 0 ? null : Words.split(source.slice(0, end));
        if (words == null) {
            throw new CommandException(errorIfMalformed);
        }
        Bytes first = words.get(0);
        return new Shebang(
                first.slice(MARK.length(), first.length()),
                words.subList(1, words.size()),
                source.slice(end, source.length()));
    }
}
