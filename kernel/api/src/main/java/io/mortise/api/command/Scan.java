package io.mortise.api.command;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.bytes.Glob;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The arguments and the reply that {@code SCAN} and its relatives share. One instance serves one call. */
public final class Scan {

    private final Call call;
    private final long cursor;
    private final List<Bytes> found = new ArrayList<>();
    private int count = 10;
    private @Nullable Bytes pattern;

    /** Reads the cursor at the position. */
    public Scan(Call call, int position) {
        this.call = call;
        try {
            this.cursor = Long.parseUnsignedLong(call.bytes(position).toString());
        } catch (NumberFormatException e) {
            throw new CommandException("ERR invalid cursor");
        }
    }

    /** Reads {@code MATCH} or {@code COUNT}, if that is the next option. */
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
            Bytes word = call.bytes(options.next());
            pattern = word.is("*") ? null : word;
            return true;
        }
        return false;
    }

    /** Reads the remaining options of a command that has only those two. */
    public void acceptAll(Options options) {
        while (options.hasNext()) {
            require(options);
        }
    }

    /** Reads the next option, which must be one of those two. */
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

    /** Whether the name passes {@code MATCH}. */
    public boolean matches(Bytes name) {
        return pattern == null || Glob.matches(pattern, name);
    }

    /** Adds an element to the reply. */
    public void add(Bytes element) {
        found.add(element);
    }

    /** Replies with the cursor to go on from, and what was added. */
    public void reply(long nextCursor) {
        call.reply().array(2);
        call.reply().bulk(Long.toUnsignedString(nextCursor));
        call.reply().bulks(found);
    }
}
