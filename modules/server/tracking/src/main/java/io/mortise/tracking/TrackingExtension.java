package io.mortise.tracking;

import static io.mortise.api.command.Family.CONNECTION;
import static io.mortise.api.command.Flag.LOADING;
import static io.mortise.api.command.Flag.NO_SCRIPT;
import static io.mortise.api.command.Flag.STALE;
import static java.util.Objects.requireNonNull;

import io.mortise.api.Extension;
import io.mortise.api.Report;
import io.mortise.api.Subscription;
import io.mortise.api.command.Call;
import io.mortise.api.command.Command;
import io.mortise.api.command.CommandException;
import io.mortise.api.command.Reply;
import io.mortise.api.command.Scope;
import io.mortise.api.setting.Format;
import io.mortise.api.setting.Setting;
import io.mortise.spi.SystemCall;
import io.mortise.spi.SystemExtension;
import io.mortise.spi.SystemServer;
import io.mortise.spi.session.SystemSession;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.osgi.service.component.annotations.Component;

/** Publishes the {@code CLIENT} subcommands for client-side caching. */
@Component(service = Extension.class)
public final class TrackingExtension implements SystemExtension {

    private final Setting<Long> maxKeys = Setting.of(
                    "tracking-table-max-keys", Format.integer(0, Long.MAX_VALUE), "1000000")
            .summary("The most keys whose readers are remembered before some are invalidated early; 0 is no limit.")
            .onChange(limit -> invalidator().trim());

    private @Nullable Invalidator invalidator;
    private Subscription sessionSubscription = () -> {};

    @Override
    public List<Command> commands() {
        return List.of(clientTracking, clientCaching, clientGetRedir, clientTrackingInfo);
    }

    @Override
    public List<Setting<?>> settings() {
        return List.of(maxKeys);
    }

    @Override
    public void start(SystemServer server) {
        invalidator = new Invalidator(server, maxKeys);
        sessionSubscription = server.sessions().listen(invalidator::disable);
    }

    @Override
    public void report(Report report) {
        invalidator().report(report);
    }

    @Override
    public void stop() {
        sessionSubscription.close();
        invalidator().close();
    }

    private final Command clientTracking = CONNECTION
            .command(
                    "CLIENT TRACKING",
                    "<ON | OFF> [REDIRECT client-id:integer] [PREFIX prefix]... [BCAST] [OPTIN] [OPTOUT] [NOLOOP]")
            .summary("Starts or stops telling the client when keys that it may have cached change.")
            .arity(-3)
            .flags(NO_SCRIPT, LOADING, STALE)
            .scope(Scope.SERVER)
            .handler(this::tracking);

    private void tracking(Call call) {
        TrackingOptions options = new TrackingOptions(call);
        SystemSession session = SystemSession.of(call);
        if (call.is(2, "ON")) {
            invalidator().enable(options.tracker(session, tracker(call)));
        } else if (call.is(2, "OFF")) {
            invalidator().disable(session);
        } else {
            throw CommandException.syntax();
        }
        call.reply().ok();
    }

    private final Command clientCaching = CONNECTION
            .command("CLIENT CACHING", "<YES | NO>")
            .summary("Says whether the client will cache what its next command or transaction reads.")
            .arity(3)
            .flags(NO_SCRIPT, LOADING, STALE)
            .handler(this::caching);

    private void caching(Call call) {
        Tracker tracker = tracker(call);
        if (tracker == null) {
            throw new CommandException("ERR CLIENT CACHING can be called only when the client is in tracking mode"
                    + " with OPTIN or OPTOUT mode enabled");
        }
        boolean yes = call.is(2, "YES");
        if (!yes && !call.is(2, "NO")) {
            throw CommandException.syntax();
        }
        TrackingMode needed = yes ? TrackingMode.OPTIN : TrackingMode.OPTOUT;
        if (tracker.mode() != needed) {
            throw new CommandException("ERR CLIENT CACHING " + (yes ? "YES" : "NO")
                    + " is only valid when tracking is enabled in " + needed + " mode.");
        }
        if (call.canBlock()) {
            tracker.overrideCaching(false);
        } else {
            // A transaction's reads are reported at its end, and CLIENT CACHING must not apply to the earlier ones.
            SystemCall.of(call).afterJournal(0, () -> tracker.overrideCaching(true));
        }
        call.reply().ok();
    }

    private final Command clientGetRedir = CONNECTION
            .command("CLIENT GETREDIR", "")
            .summary("Returns the id of the client that gets this one's invalidations: 0 for none, -1 if not tracking.")
            .arity(2)
            .flags(NO_SCRIPT, LOADING, STALE)
            .handler(this::getRedir);

    private void getRedir(Call call) {
        Tracker tracker = tracker(call);
        call.reply().integer(tracker == null ? -1 : tracker.redirection());
    }

    private final Command clientTrackingInfo = CONNECTION
            .command("CLIENT TRACKINGINFO", "")
            .summary("Describes the client's tracking: its flags, redirection and prefixes.")
            .arity(2)
            .flags(NO_SCRIPT, LOADING, STALE)
            .handler(this::trackingInfo);

    private void trackingInfo(Call call) {
        Tracker tracker = tracker(call);
        List<String> flags = tracker == null ? List.of("off") : tracker.flags();
        Reply reply = call.reply();
        reply.map(3);
        reply.bulk("flags");
        reply.set(flags.size());
        flags.forEach(reply::bulk);
        reply.bulk("redirect");
        getRedir(call);
        reply.bulk("prefixes");
        reply.bulks(tracker == null ? Set.of() : tracker.prefixes());
    }

    private @Nullable Tracker tracker(Call call) {
        return invalidator().trackerOf(SystemSession.of(call));
    }

    private Invalidator invalidator() {
        return requireNonNull(invalidator);
    }
}
