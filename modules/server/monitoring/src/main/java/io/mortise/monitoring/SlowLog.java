package io.mortise.monitoring;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.command.Call;
import io.mortise.api.command.Command;
import io.mortise.api.command.CommandException;
import io.mortise.api.command.Family;
import io.mortise.api.command.Flag;
import io.mortise.api.command.Reply;
import io.mortise.api.command.Tip;
import io.mortise.api.setting.Format;
import io.mortise.api.setting.Setting;
import io.mortise.spi.session.SystemSession;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** The latest commands that took long, with long argument lists and long arguments truncated. */
final class SlowLog {

    private static final int MAX_ARGUMENTS = 32;
    private static final int MAX_ARGUMENT_LENGTH = 128;
    private static final int DEFAULT_COUNT = 10;

    /** With a threshold below this many microseconds, even fast commands may have to be logged. */
    private static final long TIME_ALL_BELOW_MICROS = 10_000;

    final Setting<Long> threshold = Setting.of("slowlog-log-slower-than", Format.integer(-1, Long.MAX_VALUE), "10000")
            .summary("The microseconds from which a command goes into the slow log; -1 is never.")
            .alias("commandlog-execution-slower-than");

    final Setting<Long> maxLength = Setting.of("slowlog-max-len", Format.integer(0, Long.MAX_VALUE), "128")
            .summary("How many commands the slow log keeps.")
            .alias("commandlog-slow-execution-max-len");

    private final Deque<SlowLogEntry> newestFirst = new ArrayDeque<>();
    private long nextId;

    /** Whether every command has to be timed. */
    boolean needsEveryCallTimed() {
        long micros = threshold.get();
        return micros >= 0 && micros < TIME_ALL_BELOW_MICROS;
    }

    void recordIfSlow(Call call, long nanos) {
        long micros = TimeUnit.NANOSECONDS.toMicros(nanos);
        long from = threshold.get();
        if (from >= 0 && micros >= from && !call.command().has(Flag.SKIP_SLOWLOG)) {
            add(call, micros);
        }
    }

    List<Command> commands() {
        return List.of(
                command("GET", "[count:integer]", "Returns the latest slow commands.", -2)
                        .tips(Tip.ALL_NODES, Tip.NONDETERMINISTIC)
                        .handler(this::get),
                command("LEN", "", "Returns the length of the slow log.", 2)
                        .tips(Tip.ALL_NODES, Tip.SUM, Tip.NONDETERMINISTIC)
                        .handler(this::length),
                command("RESET", "", "Empties the slow log.", 2)
                        .tips(Tip.ALL_NODES, Tip.ALL_SUCCEEDED)
                        .handler(this::reset));
    }

    private static Command.Builder command(String name, String syntax, String summary, int arity) {
        return Family.SERVER
                .command("SLOWLOG " + name, syntax)
                .summary(summary)
                .arity(arity)
                .flags(Flag.ADMIN, Flag.LOADING, Flag.STALE);
    }

    private synchronized void get(Call call) {
        if (call.count() > 3) {
            throw CommandException.badSubcommand(call);
        }
        long wanted = call.count() == 2
                ? DEFAULT_COUNT
                : call.integerIn(2, -1, Long.MAX_VALUE, "ERR count should be greater than or equal to -1");
        long count = wanted < 0 ? newestFirst.size() : Math.min(wanted, newestFirst.size());
        call.reply().array(count);
        newestFirst.stream().limit(count).forEach(item -> item.write(call.reply()));
    }

    private synchronized void length(Call call) {
        call.reply().integer(newestFirst.size());
    }

    private synchronized void reset(Call call) {
        newestFirst.clear();
        call.reply().ok();
    }

    private synchronized void add(Call call, long micros) {
        SystemSession session = SystemSession.of(call);
        String name = session.attributes().getOrDefault("name", "");
        newestFirst.addFirst(
                new SlowLogEntry(nextId++, call.now() / 1000, micros, truncate(call), session.remoteAddress(), name));
        while (newestFirst.size() > maxLength.get()) {
            newestFirst.removeLast();
        }
    }

    private static List<Bytes> truncate(Call call) {
        int kept = call.count() <= MAX_ARGUMENTS ? call.count() : MAX_ARGUMENTS - 1;
        List<Bytes> arguments = new ArrayList<>();
        for (int position = 0; position < kept; position++) {
            arguments.add(truncate(Redaction.argument(call, position)));
        }
        if (kept < call.count()) {
            arguments.add(Bytes.of("... (" + (call.count() - kept) + " more arguments)"));
        }
        return arguments;
    }

    private static Bytes truncate(Bytes argument) {
        if (argument.length() <= MAX_ARGUMENT_LENGTH) {
            return argument.copy();
        }
        Bytes note = Bytes.of("... (" + (argument.length() - MAX_ARGUMENT_LENGTH) + " more bytes)");
        byte[] truncated = new byte[MAX_ARGUMENT_LENGTH + note.length()];
        argument.slice(0, MAX_ARGUMENT_LENGTH).copyTo(truncated, 0);
        note.copyTo(truncated, MAX_ARGUMENT_LENGTH);
        return Bytes.wrap(truncated);
    }

    private record SlowLogEntry(
            long id, long second, long micros, List<Bytes> arguments, String address, String client) {
        void write(Reply reply) {
            reply.array(6);
            reply.integer(id);
            reply.integer(second);
            reply.integer(micros);
            reply.bulks(arguments);
            reply.bulk(address);
            reply.bulk(client);
        }
    }
}
