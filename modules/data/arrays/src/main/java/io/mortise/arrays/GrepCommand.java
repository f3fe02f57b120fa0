package io.mortise.arrays;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.bytes.Glob;
import io.mortise.api.command.Call;
import io.mortise.api.command.Command;
import io.mortise.api.command.CommandException;
import io.mortise.api.command.Options;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;

/** {@code ARGREP}. An instance holds the predicates and options of one request, and tests a value against them. */
final class GrepCommand implements Predicate<Bytes> {

    private static final int MAX_PREDICATES = 250;

    private static final Command ARGREP = ArrayReadCommands.reading(
                    "ARGREP",
                    "key start end <EXACT string | MATCH string | GLOB pattern:pattern | RE expression>..."
                            + " [AND | OR] [LIMIT count:integer] [WITHVALUES] [NOCASE]")
            .summary("Returns the indexes of the elements in a range of an array that match.")
            .arity(-6)
            .handler(GrepCommand::grep);

    private final List<Predicate<Bytes>> predicates = new ArrayList<>();
    private boolean needsAll;
    private boolean ignoresCase;
    private boolean withValues;
    private long limit = Long.MAX_VALUE;

    private GrepCommand(Call call) {
        List<Integer> positions = new ArrayList<>();
        for (Options options = call.options(4); options.hasNext(); ) {
            if (options.accept("EXACT", 1)
                    || options.accept("MATCH", 1)
                    || options.accept("GLOB", 1)
                    || options.accept("RE", 1)) {
                if (positions.size() == MAX_PREDICATES) {
                    throw new CommandException("ERR too many predicates, maximum is " + MAX_PREDICATES);
                }
                positions.add(options.next());
            } else if (options.accept("LIMIT", 1)) {
                limit = ArrayReadCommands.limit(call, options.next());
            } else if (options.accept("WITHVALUES")) {
                withValues = true;
            } else if (options.accept("NOCASE")) {
                ignoresCase = true;
            } else if (options.accept("AND")) {
                needsAll = true;
            } else if (options.accept("OR")) {
                needsAll = false;
            } else {
                throw CommandException.syntax();
            }
        }
        if (positions.isEmpty()) {
            throw CommandException.syntax();
        }
        positions.forEach(position -> predicates.add(predicate(call.bytes(position - 1), call.bytes(position))));
    }

    static List<Command> commands() {
        return List.of(ARGREP);
    }

    private static void grep(Call call) {
        long start = bound(call, 2);
        long end = bound(call, 3);
        GrepCommand request = new GrepCommand(call);
        SparseArray array = SparseArray.of(call);
        long last = array.length() - 1;
        new Listing(call.reply(), request, request.limit, request.withValues)
                .write(array, start == Indexes.LIMIT ? last : start, end == Indexes.LIMIT ? last : end);
    }

    /** Returns {@link Indexes#LIMIT} for {@code +}, which stands for the array's last index. */
    private static long bound(Call call, int position) {
        return call.is(position, "-") ? 0 : call.is(position, "+") ? Indexes.LIMIT : Indexes.parse(call, position);
    }

    @Override
    public boolean test(Bytes value) {
        for (int next = 0; next < predicates.size(); next++) {
            if (predicates.get(next).test(value) != needsAll) {
                return !needsAll;
            }
        }
        return needsAll;
    }

    private Predicate<Bytes> predicate(Bytes kind, Bytes pattern) {
        if (kind.is("RE")) {
            return RegularExpression.compile(pattern, ignoresCase);
        }
        if (kind.is("GLOB")) {
            return ignoresCase
                    ? value -> Glob.matchesIgnoringCase(pattern, value)
                    : value -> Glob.matches(pattern, value);
        }
        Substring substring = new Substring(pattern, ignoresCase);
        return kind.is("MATCH") ? substring : value -> value.length() == pattern.length() && substring.test(value);
    }
}
