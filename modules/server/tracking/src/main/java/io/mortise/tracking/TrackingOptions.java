package io.mortise.tracking;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.command.Call;
import io.mortise.api.command.CommandException;
import io.mortise.api.command.Options;
import io.mortise.spi.SystemServer;
import io.mortise.spi.session.SystemSession;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.NavigableSet;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The options of {@code CLIENT TRACKING}. */
final class TrackingOptions {

    private static final String DISABLE_FIRST =
            " before disabling tracking for this client, and then re-enabling it with a different mode.";

    private final Set<TrackingMode> modes = EnumSet.noneOf(TrackingMode.class);
    private final List<Bytes> prefixes = new ArrayList<>();
    private long redirection = Tracker.NO_REDIRECTION;
    private boolean noLoop;

    TrackingOptions(Call call) {
        for (Options options = call.options(3); options.hasNext(); ) {
            if (options.accept("REDIRECT", 1)) {
                redirect(call, options.next());
            } else if (options.accept("PREFIX", 1)) {
                prefixes.add(call.bytes(options.next()).copy());
            } else if (options.accept("NOLOOP")) {
                noLoop = true;
            } else {
                modes.add(Stream.of(TrackingMode.BCAST, TrackingMode.OPTIN, TrackingMode.OPTOUT)
                        .filter(mode -> options.accept(mode.name()))
                        .findFirst()
                        .orElseThrow(CommandException::syntax));
            }
        }
    }

    /** Builds the tracker for these options, which replaces the session's current tracker. */
    Tracker tracker(SystemSession session, @Nullable Tracker present) {
        TrackingMode mode = mode(present);
        NavigableSet<Bytes> all = new TreeSet<>(present == null ? Set.of() : present.prefixes());
        refuseOverlaps(all);
        all.addAll(mode == TrackingMode.BCAST && prefixes.isEmpty() ? List.of(Bytes.EMPTY) : prefixes);
        return new Tracker(session, mode, redirection, noLoop, all);
    }

    private void redirect(Call call, int position) {
        refuseIf(redirection != Tracker.NO_REDIRECTION, "A client can only redirect to a single other client");
        redirection = call.integer(position);
        refuseIf(
                SystemServer.of(call).sessions().find(redirection) == null,
                "The client ID you want redirect to does not exist");
    }

    private TrackingMode mode(@Nullable Tracker present) {
        boolean broadcast = modes.contains(TrackingMode.BCAST);
        refuseIf(!broadcast && !prefixes.isEmpty(), "PREFIX option requires BCAST mode to be enabled");
        refuseIf(
                present != null && broadcast != (present.mode() == TrackingMode.BCAST),
                "You can't switch BCAST mode on/off" + DISABLE_FIRST);
        refuseIf(broadcast && modes.size() > 1, "OPTIN and OPTOUT are not compatible with BCAST");
        refuseIf(modes.size() > 1, "You can't specify both OPTIN mode and OPTOUT mode");
        TrackingMode mode = modes.stream().findFirst().orElse(TrackingMode.DEFAULT);
        refuseIf(
                present != null
                        && present.mode() != mode
                        && present.mode() != TrackingMode.DEFAULT
                        && mode != TrackingMode.DEFAULT,
                "You can't switch OPTIN/OPTOUT mode" + DISABLE_FIRST);
        return mode;
    }

    private void refuseOverlaps(NavigableSet<Bytes> existing) {
        NavigableSet<Bytes> provided = new TreeSet<>();
        for (Bytes prefix : prefixes) {
            Bytes earlier = overlapping(provided, prefix);
            if (earlier != null) {
                throw overlap(earlier, "another provided", prefix);
            }
            Bytes old = overlapping(existing, prefix);
            if (old != null) {
                throw overlap(prefix, "an existing", old);
            }
            provided.add(prefix);
        }
    }

    /**
     * The prefixes in the set do not overlap each other, so only the empty prefix and the two neighbours need checking.
     */
    private static @Nullable Bytes overlapping(NavigableSet<Bytes> others, Bytes prefix) {
        Bytes before = others.contains(Bytes.EMPTY) ? Bytes.EMPTY : others.floor(prefix);
        if (before != null && prefix.startsWith(before)) {
            return before;
        }
        Bytes after = others.higher(prefix);
        return after != null && after.startsWith(prefix) ? after : null;
    }

    private static CommandException overlap(Bytes prefix, String which, Bytes other) {
        return new CommandException("ERR Prefix '" + prefix + "' overlaps with " + which + " prefix '" + other
                + "'. Prefixes for a single client must not overlap.");
    }

    private static void refuseIf(boolean wrong, String reason) {
        if (wrong) {
            throw new CommandException("ERR " + reason);
        }
    }
}
