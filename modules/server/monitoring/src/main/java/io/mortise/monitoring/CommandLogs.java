package io.mortise.monitoring;

import io.mortise.api.Subscription;
import io.mortise.api.bytes.Bytes;
import io.mortise.api.command.Call;
import io.mortise.api.command.Command;
import io.mortise.api.command.CommandException;
import io.mortise.api.command.Family;
import io.mortise.api.command.Flag;
import io.mortise.api.command.Tip;
import io.mortise.api.setting.Format;
import io.mortise.api.setting.Setting;
import io.mortise.spi.SystemCall;
import io.mortise.spi.SystemServer;
import io.mortise.spi.command.CommandObserver;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * {@code SLOWLOG}, and {@code COMMANDLOG}, which also has logs of large requests and large replies. Those two are off by
 * default, because they need an observer that measures every command.
 */
final class CommandLogs {

    private static final int DEFAULT_COUNT = 10;
    private static final String TYPES = "<SLOW | LARGE-REQUEST | LARGE-REPLY>";
    private static final Format<Long> THRESHOLD = Format.integer(-1, Long.MAX_VALUE);
    private static final Format<Long> LENGTH = Format.integer(0, Long.MAX_VALUE);

    /** With a threshold below this many microseconds, even fast commands may have to be logged. */
    private static final long TIME_ALL_BELOW_MICROS = 10_000;

    private final Setting<Long> maxArguments = Setting.of(
                    "slowlog-entry-max-argc", Format.integer(2, Integer.MAX_VALUE), "32")
            .summary("How many arguments of a command the slow log and the command logs keep.");

    private final Setting<Long> maxArgumentLength = Setting.of(
                    "slowlog-entry-max-string-len", Format.memory(1, Integer.MAX_VALUE), "128")
            .summary("How many bytes of an argument the slow log and the command logs keep.");

    private final CommandLog slow = new CommandLog(
            Setting.of("slowlog-log-slower-than", THRESHOLD, "10000")
                    .summary("The microseconds from which a command goes into the slow log; -1 is never.")
                    .alias("commandlog-execution-slower-than"),
            Setting.of("slowlog-max-len", LENGTH, "128")
                    .summary("How many commands the slow log keeps.")
                    .alias("commandlog-slow-execution-max-len"),
            maxArguments,
            maxArgumentLength);

    private final CommandLog largeRequests = sizeLog("request");
    private final CommandLog largeReplies = sizeLog("reply");
    private @Nullable Subscription measuring;

    private CommandLog sizeLog(String part) {
        return new CommandLog(
                Setting.of("commandlog-" + part + "-larger-than", THRESHOLD, "-1")
                        .summary("The bytes from which a " + part + " goes into `COMMANDLOG`; -1 is never."),
                Setting.of("commandlog-large-" + part + "-max-len", LENGTH, "128")
                        .summary("How many commands the log `LARGE-" + part.toUpperCase(Locale.ROOT) + "` keeps."),
                maxArguments,
                maxArgumentLength);
    }

    List<Setting<?>> settings() {
        return List.of(
                slow.threshold,
                slow.maxLength,
                largeRequests.threshold,
                largeRequests.maxLength,
                largeReplies.threshold,
                largeReplies.maxLength,
                maxArguments,
                maxArgumentLength);
    }

    void start(SystemServer server) {
        largeRequests.threshold.onChange(bytes -> review(server));
        largeReplies.threshold.onChange(bytes -> review(server));
        review(server);
    }

    void stop() {
        Optional.ofNullable(measuring).ifPresent(Subscription::close);
        measuring = null;
    }

    private void review(SystemServer server) {
        if (!largeRequests.isOn() && !largeReplies.isOn()) {
            stop();
        } else if (measuring == null) {
            measuring = server.observe(new SizeObserver());
        }
    }

    /** Whether every command has to be timed. */
    boolean needsEveryCallTimed() {
        long micros = slow.threshold.get();
        return micros >= 0 && micros < TIME_ALL_BELOW_MICROS;
    }

    void recordIfSlow(Call call, long nanos) {
        slow.record(call, TimeUnit.NANOSECONDS.toMicros(nanos));
    }

    List<Command> commands() {
        return List.of(
                get("SLOWLOG", "[count:integer]")
                        .summary("Returns the latest slow commands.")
                        .arity(-2)
                        .handler(this::getSlow),
                length("SLOWLOG", "")
                        .summary("Returns the length of the slow log.")
                        .arity(2)
                        .handler(call -> call.reply().integer(slow.length())),
                reset("SLOWLOG", "").summary("Empties the slow log.").arity(2).handler(call -> clear(call, slow)),
                get("COMMANDLOG", "count:integer " + TYPES)
                        .summary("Returns the latest slow commands, large requests or large replies.")
                        .arity(4)
                        .handler(call -> {
                            long count = count(call);
                            named(call, 3).writeNewest(call.reply(), count);
                        }),
                length("COMMANDLOG", TYPES)
                        .summary("Returns the length of a command log.")
                        .arity(3)
                        .handler(call -> call.reply().integer(named(call, 2).length())),
                reset("COMMANDLOG", TYPES)
                        .summary("Empties a command log.")
                        .arity(3)
                        .handler(call -> clear(call, named(call, 2))));
    }

    private static Command.Builder get(String container, String syntax) {
        return declare(container + " GET", syntax).tips(Tip.ALL_NODES, Tip.NONDETERMINISTIC);
    }

    private static Command.Builder length(String container, String syntax) {
        return declare(container + " LEN", syntax).tips(Tip.ALL_NODES, Tip.SUM, Tip.NONDETERMINISTIC);
    }

    private static Command.Builder reset(String container, String syntax) {
        return declare(container + " RESET", syntax).tips(Tip.ALL_NODES, Tip.ALL_SUCCEEDED);
    }

    private static Command.Builder declare(String name, String syntax) {
        return Family.SERVER.command(name, syntax).flags(Flag.ADMIN, Flag.LOADING, Flag.STALE);
    }

    private void getSlow(Call call) {
        if (call.count() > 3) {
            throw CommandException.badSubcommand(call);
        }
        slow.writeNewest(call.reply(), call.count() == 2 ? DEFAULT_COUNT : count(call));
    }

    private static long count(Call call) {
        return call.integerIn(2, -1, Long.MAX_VALUE, "ERR count should be greater than or equal to -1");
    }

    private static void clear(Call call, CommandLog log) {
        log.clear();
        call.reply().ok();
    }

    private CommandLog named(Call call, int position) {
        return switch (call.bytes(position).toString().toLowerCase(Locale.ROOT)) {
            case "slow" -> slow;
            case "large-request" -> largeRequests;
            case "large-reply" -> largeReplies;
            default ->
                throw new CommandException("ERR type should be one of the following: slow, large-request, large-reply");
        };
    }

    /** A script's commands are left out, since their bytes do not cross the network. */
    private final class SizeObserver implements CommandObserver {

        @Override
        public long starting(SystemCall call, boolean again) {
            return 0;
        }

        @Override
        public void finished(SystemCall call, long started, @Nullable Bytes error) {
            if (!call.isCaptured()) {
                largeRequests.record(call, call.requestLength());
                largeReplies.record(call, call.replyLength());
            }
        }
    }
}
