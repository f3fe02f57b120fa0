package io.mortise.replication;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.command.Call;
import io.mortise.api.command.Command;
import io.mortise.api.command.Family;
import io.mortise.api.command.Flag;
import io.mortise.api.command.Scope;
import io.mortise.spi.session.SystemSession;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import java.util.regex.Pattern;

/** {@code INSYNC}: how Mortise's sentinels keep an in-sync set with a server, and how an operator ends that. */
final class InSyncCommands {

    private static final long PAUSE_MILLIS = 5000;
    private static final int FIRST_REPLICA = 6;
    private static final Pattern WATCHER = Pattern.compile("[^\\s\\p{Cntrl}]+");

    private final Supplier<RoleManager> started;

    InSyncCommands(Supplier<RoleManager> started) {
        this.started = started;
    }

    List<Command> commands() {
        return List.of(
                declare("STATUS", "watcher down-after-milliseconds:integer")
                        .summary(
                                "Sent by sentinels: returns the server's identity, and the in-sync set that a primary proposes.")
                        .arity(4)
                        .flags(Flag.LOADING)
                        .handler(this::status),
                declare("SET", "watcher revision:integer primary enforced:integer [replica...]")
                        .summary("Sent by sentinels: tells the server the in-sync set that they have agreed on.")
                        .arity(-FIRST_REPLICA)
                        .scope(Scope.SERVER)
                        .handler(this::set),
                declare("PAUSE", "")
                        .summary("Sent by sentinels: has a primary pause its clients for a planned failover.")
                        .arity(2)
                        .scope(Scope.SERVER)
                        .handler(call -> {
                            watch().pause(PAUSE_MILLIS);
                            call.reply().ok();
                        }),
                declare("RELEASE", "")
                        .summary(
                                "Makes a server whose sentinels are gone go back to plain replication, so that writes go on.")
                        .arity(2)
                        .scope(Scope.SERVER)
                        .handler(call -> {
                            SentinelWatch watch = watch();
                            RoleCommands.logRequest(call, "INSYNC RELEASE");
                            watch.releaseNow();
                            call.reply().ok();
                        }));
    }

    private static Command.Builder declare(String name, String syntax) {
        return Family.SERVER.command("INSYNC " + name, syntax).flags(Flag.ADMIN, Flag.NO_SCRIPT, Flag.STALE);
    }

    private void status(Call call) {
        long downAfter = call.integerIn(3, 1, Integer.MAX_VALUE);
        StringBuilder text = new StringBuilder();
        watch().poll(watcher(call), downAfter).forEach((name, value) -> text.append(name + ":" + value + "\r\n"));
        call.reply().verbatim(Bytes.of(text.toString()));
    }

    private void set(Call call) {
        Set<String> replicas = new HashSet<>();
        for (int position = FIRST_REPLICA; position < call.count(); position++) {
            replicas.add(identity(call, position));
        }
        AgreedSet agreed = new AgreedSet(
                watcher(call),
                call.integerIn(3, 0, Long.MAX_VALUE / 10),
                call.bytes(4).isEmpty() ? "" : identity(call, 4),
                call.integerIn(5, 0, 1) == 1,
                Set.copyOf(replicas));
        watch().accept(agreed, SystemSession.of(call));
        started.get().startTimer();
        call.reply().ok();
    }

    private static String watcher(Call call) {
        String watcher = call.bytes(2).toString();
        RoleCommands.refuseIf(!WATCHER.matcher(watcher).matches(), "The watcher must be one word");
        return watcher;
    }

    private static String identity(Call call, int position) {
        String identity = call.bytes(position).toString();
        RoleCommands.refuseIf(!ReplicationSettings.isHost(identity), "An identity is too long, or is not one word");
        return identity;
    }

    private SentinelWatch watch() {
        RoleManager roles = started.get();
        RoleCommands.refuseIf(roles.context.isSupervised(), "INSYNC not allowed in cluster mode.");
        return roles.watch;
    }
}
