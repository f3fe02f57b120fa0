package io.mortise.streams;

import static io.mortise.api.command.Flag.DENY_OOM;
import static io.mortise.api.command.Flag.FAST;
import static io.mortise.api.command.Flag.WRITE;
import static io.mortise.api.command.KeyFlag.READ_WRITE;
import static io.mortise.api.command.KeyFlag.UPDATE;

import io.mortise.api.command.Call;
import io.mortise.api.command.Command;
import io.mortise.api.command.CommandException;
import io.mortise.api.command.Family;
import io.mortise.api.command.KeySpec;
import io.mortise.api.command.Options;
import io.mortise.api.value.Idempotency;
import io.mortise.api.value.StreamId;
import io.mortise.api.value.StreamValue;
import java.util.List;

/** The commands that set what a stream remembers of its idempotent producers. */
record IdempotencyCommands(IdempotencySettings settings) {
    private static final long NOT_GIVEN = -1;

    List<Command> commands() {
        return List.of(xcfgset(), xidmprecord());
    }

    private Command xcfgset() {
        return Family.STREAM
                .command("XCFGSET", "key [IDMP-DURATION idmp-duration:integer] [IDMP-MAXSIZE idmp-maxsize:integer]")
                .summary(
                        "Sets how long and how many of its producers' messages a stream remembers. A change forgets them all.")
                .arity(-2)
                .flags(WRITE, FAST)
                .keys(KeySpec.at(1, READ_WRITE, UPDATE))
                .handler(this::configure);
    }

    private void configure(Call call) {
        StreamValue stream = StreamLookup.stream(call, 1);
        long duration = NOT_GIVEN;
        long maxSize = NOT_GIVEN;
        for (Options options = call.options(2); options.hasNext(); ) {
            if (options.accept("IDMP-DURATION", 1)) {
                requireFirst("IDMP-DURATION", duration);
                duration = upTo(
                        IdempotencySettings.MAX_DURATION_SECONDS,
                        call.integer(options.next()),
                        "IDMP-DURATION",
                        "seconds");
            } else if (options.accept("IDMP-MAXSIZE", 1)) {
                requireFirst("IDMP-MAXSIZE", maxSize);
                maxSize = upTo(IdempotencySettings.MAX_SIZE, call.integer(options.next()), "IDMP-MAXSIZE", "entries");
            } else {
                throw CommandException.syntax();
            }
        }
        if (call.count() == 2) {
            throw new CommandException("ERR At least one parameter must be specified");
        }
        Idempotency old = settings.of(stream);
        Idempotency wanted = new Idempotency(
                duration == NOT_GIVEN ? old.durationSeconds() : duration,
                maxSize == NOT_GIVEN ? old.maxSize() : maxSize,
                old.added(),
                old.duplicates());
        if (!wanted.hasLimitsOf(old)) {
            new Producers(stream, old, call.now()).forgetAll();
        }
        stream.setIdempotency(wanted);
        call.reply().ok();
    }

    private Command xidmprecord() {
        return Family.STREAM
                .command("XIDMPRECORD", "key pid iid stream-id")
                .summary("Remembers that a producer's message became an entry. The AOF and replication use it.")
                .arity(5)
                .flags(WRITE, DENY_OOM, FAST)
                .keys(KeySpec.at(1, READ_WRITE, UPDATE))
                .handler(this::record);
    }

    private void record(Call call) {
        StreamId id = StreamIds.exact(call.bytes(4));
        ProducerMessage message = new ProducerMessage(call.bytes(2), call.bytes(3));
        if (message.producer().isEmpty() || message.name().isEmpty()) {
            throw new CommandException(
                    "ERR " + (message.producer().isEmpty() ? "producer" : "idempotent") + " ID must be non-empty");
        }
        StreamValue stream = StreamLookup.stream(call, 1);
        if (!stream.contains(id) && !call.isRepeat()) {
            throw new CommandException("ERR No such message in stream");
        }
        Producers producers = new Producers(stream, settings.of(stream), call.now());
        StreamId known = producers.entryOf(message);
        if (known != null && !known.equals(id) && !call.isRepeat()) {
            throw new CommandException("ERR IID already exists for this producer with a different stream ID");
        }
        if (!id.equals(known) && stream.contains(id)) {
            producers.forgetUpTo(message);
            producers.remember(message, id);
        }
        call.reply().ok();
    }

    private static void requireFirst(String option, long earlier) {
        if (earlier != NOT_GIVEN) {
            throw new CommandException("ERR " + option + " specified multiple times");
        }
    }

    private static long upTo(long most, long value, String option, String unit) {
        if (value < 1 || value > most) {
            throw new CommandException("ERR " + option + " must be between 1 and " + most + " " + unit);
        }
        return value;
    }
}
