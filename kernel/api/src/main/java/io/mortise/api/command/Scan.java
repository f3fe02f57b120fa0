package io.mortise.api.command;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.bytes.Glob;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Parses the arguments and builds the reply of {@code SCAN}, {@code HSCAN} and similar commands. Create one for each
 * call.
 */
public final class Scan {

    private final Call call;
    private final long cursor;
    private final List<Bytes> found = new ArrayList<>();
    private int count = 10;
    private @Nullable Bytes pattern;

    /** Parses the cursor at the position. */
    public Scan(Call call, int position) {
        this.call = call;
        try {
            this.cursor = Long.parseUnsignedLong(call.bytes(position).toString());
        } catch (NumberFormatException e) {
            throw new CommandException("ERR invalid cursor");
        }
    }

    /** Consumes the next option if it is {@code MATCH} or {@code COUNT}. Returns whether it did. */
    public boolean accept(Options options) {
        if (options.accept("COUNT", 1)) {
            long wanted = call.integer(options.next());
            if (wanted < 1) {
                throw CommandException.syntax();
            }
            count = (int) Math.min(wanted, Integer.MAX_VALUE);
            return true;
        }
        if (options.accept("MATCH", 1)) {
            Bytes argument = call.bytes(options.next());
            pattern = argument.is("*") ? null : argument;
            return true;
        }
        return false;
    }

    /** Consumes all remaining options, each of which must be {@code MATCH} or {@code COUNT}. */
    public void acceptAll(Options options) {
        while (options.hasNext()) {
            require(options);
        }
    }

    /** Consumes the next option, which must be {@code MATCH} or {@code COUNT}. */
    public void require(Options options) {
        if (options.accept("NOVALUES")) {
            throw new CommandException("ERR NOVALUES option can only be used in HSCAN");
        }
        if (!accept(options)) {
            throw CommandException.syntax();
        }
    }

    /** The client's cursor, unsigned. */
    public long cursor() {
        return cursor;
    }

    /** About how many elements to visit. */
    public int count() {
        return count;
    }

    /** Returns whether the name matches the {@code MATCH} pattern. Without a pattern, every name does. */
    public boolean matches(Bytes name) {
        return pattern == null || Glob.matches(pattern, name);
    }

    /** Adds an element to the reply. */
    public void add(Bytes element) {
        found.add(element);
    }

    /** Replies with the next cursor and the added elements. */
    public void reply(long nextCursor) {
        call.reply().array(2);
        call.reply().bulk(Long.toUnsignedString(nextCursor));
        call.reply().bulks(found);
    }
}
