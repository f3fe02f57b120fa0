package io.mortise.monitoring;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.command.Call;
import io.mortise.api.command.Flag;
import io.mortise.api.command.Reply;
import io.mortise.api.setting.Setting;
import io.mortise.spi.session.Attribute;
import io.mortise.spi.session.SystemSession;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;

/** The latest commands whose time or size reached a threshold, with long argument lists and long arguments truncated. */
final class CommandLog {

    final Setting<Long> threshold;
    final Setting<Long> maxLength;

    private final Setting<Long> maxArguments;
    private final Setting<Long> maxArgumentLength;
    private final Deque<Entry> newestFirst = new ArrayDeque<>();
    private long nextId;

    CommandLog(
            Setting<Long> threshold,
            Setting<Long> maxLength,
            Setting<Long> maxArguments,
            Setting<Long> maxArgumentLength) {
        this.threshold = threshold;
        this.maxLength = maxLength;
        this.maxArguments = maxArguments;
        this.maxArgumentLength = maxArgumentLength;
    }

    boolean isOn() {
        return threshold.get() >= 0;
    }

    /** Logs the command if the amount, in the threshold's unit, reaches the threshold. */
    void record(Call call, long amount) {
        long from = threshold.get();
        if (from >= 0 && amount >= from && !call.command().has(Flag.SKIP_SLOWLOG)) {
            add(call, amount);
        }
    }

    /** Replies with that many entries, or with all for -1. */
    synchronized void writeNewest(Reply reply, long wanted) {
        long count = wanted < 0 ? newestFirst.size() : Math.min(wanted, newestFirst.size());
        reply.array(count);
        newestFirst.stream().limit(count).forEach(entry -> entry.write(reply));
    }

    synchronized int length() {
        return newestFirst.size();
    }

    synchronized void clear() {
        newestFirst.clear();
    }

    private synchronized void add(Call call, long amount) {
        SystemSession session = SystemSession.of(call);
        newestFirst.addFirst(new Entry(
                nextId++,
                call.now() / 1000,
                amount,
                truncate(call),
                session.remoteAddress(),
                Attribute.NAME.of(session)));
        while (newestFirst.size() > maxLength.get()) {
            newestFirst.removeLast();
        }
    }

    private List<Bytes> truncate(Call call) {
        long kept = call.count() <= maxArguments.get() ? call.count() : maxArguments.get() - 1;
        List<Bytes> arguments = new ArrayList<>();
        for (int position = 0; position < kept; position++) {
            arguments.add(truncate(
                    Redaction.argument(call, position), maxArgumentLength.get().intValue()));
        }
        if (kept < call.count()) {
            arguments.add(Bytes.of("... (" + (call.count() - kept) + " more arguments)"));
        }
        return arguments;
    }

    private static Bytes truncate(Bytes argument, int length) {
        if (argument.length() <= length) {
            return argument.copy();
        }
        Bytes note = Bytes.of("... (" + (argument.length() - length) + " more bytes)");
        byte[] truncated = new byte[length + note.length()];
        argument.slice(0, length).copyTo(truncated, 0);
        note.copyTo(truncated, length);
        return Bytes.wrap(truncated);
    }

    private record Entry(long id, long second, long amount, List<Bytes> arguments, String address, String client) {
        void write(Reply reply) {
            reply.array(6);
            reply.integer(id);
            reply.integer(second);
            reply.integer(amount);
            reply.bulks(arguments);
            reply.bulk(address);
            reply.bulk(client);
        }
    }
}
