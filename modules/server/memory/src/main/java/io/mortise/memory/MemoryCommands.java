package io.mortise.memory;

import static io.mortise.api.command.Family.SERVER;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.command.Call;
import io.mortise.api.command.Command;
import io.mortise.api.command.CommandException;
import io.mortise.api.command.Flag;
import io.mortise.api.command.KeyFlag;
import io.mortise.api.command.KeySpec;
import io.mortise.api.command.Options;
import io.mortise.api.command.Scope;
import io.mortise.api.command.Tip;
import io.mortise.spi.SystemServer;
import io.mortise.spi.memory.Memory;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** The {@code MEMORY} commands. */
final class MemoryCommands {

    private MemoryCommands() {}

    static List<Command> commands() {
        return List.of(USAGE, STATS, DOCTOR, PURGE, MALLOC_STATS);
    }

    private static final Command USAGE = SERVER.command("MEMORY USAGE", "key [SAMPLES count:integer]")
            .summary(
                    "Returns about how many bytes a key and its value take. All of it is measured, whatever SAMPLES says.")
            .arity(-3)
            .flags(Flag.READ_ONLY)
            .keys(KeySpec.at(2, KeyFlag.READ))
            .handler(MemoryCommands::usage);

    private static void usage(Call call) {
        for (Options options = call.options(3); options.hasNext(); ) {
            if (!options.accept("SAMPLES", 1) || call.integer(options.next()) < 0) {
                throw CommandException.syntax();
            }
        }
        long bytes = call.keyspace().bytesUsed(call.key(2));
        if (bytes == 0) {
            call.reply().nil();
        } else {
            call.reply().integer(bytes);
        }
    }

    private static final Command STATS = SERVER.command("MEMORY STATS", "")
            .summary("Returns what data and clients take, in bytes.")
            .arity(2)
            .scope(Scope.SERVER)
            .tips(Tip.NONDETERMINISTIC, Tip.ALL_SHARDS, Tip.SPECIAL_RESPONSE)
            .handler(MemoryCommands::stats);

    private static void stats(Call call) {
        Memory memory = SystemServer.of(call).memory();
        long used = memory.bytesUsed();
        long data = used - memory.overhead();
        long keys = IntStream.range(0, call.server().databaseCount())
                .mapToLong(database -> call.keyspace(database).size())
                .sum();
        Map<String, Long> fields = new LinkedHashMap<>();
        fields.put("peak.allocated", memory.peakBytesUsed());
        fields.put("total.allocated", used);
        fields.put("clients.normal", memory.clientBytes());
        fields.put("overhead.total", memory.overhead());
        fields.put("keys.count", keys);
        fields.put("keys.bytes-per-key", keys == 0 ? 0 : data / keys);
        fields.put("dataset.bytes", data);
        fields.put("jvm.heap.limit", memory.heapLimit());
        call.reply().map(fields.size());
        fields.forEach((name, value) -> {
            call.reply().bulk(name);
            call.reply().integer(value);
        });
    }

    private static final Command DOCTOR = SERVER.command("MEMORY DOCTOR", "")
            .summary("Says whether a lack of memory keeps the server from taking more data.")
            .arity(2)
            .scope(Scope.SERVER)
            .tips(Tip.NONDETERMINISTIC, Tip.ALL_SHARDS, Tip.SPECIAL_RESPONSE)
            .handler(MemoryCommands::diagnose);

    private static void diagnose(Call call) {
        Memory memory = SystemServer.of(call).memory();
        String refusal = memory.oomError();
        String verdict = refusal == null ? "There is room for more." : "Commands that add data get: " + refusal;
        call.reply()
                .verbatim(Bytes.of("The databases take " + memory.bytesUsed() + " bytes, and clients hold "
                        + memory.clientBytes() + ". " + verdict + "\n"));
    }

    private static final Command PURGE = SERVER.command("MEMORY PURGE", "")
            .summary("Collects the Java heap's garbage, which pauses the server, unless that was done a moment ago.")
            .arity(2)
            .tips(Tip.ALL_SHARDS, Tip.ALL_SUCCEEDED)
            .handler(call -> {
                SystemServer.of(call).memory().collectGarbage();
                call.reply().ok();
            });

    private static final Command MALLOC_STATS = SERVER.command("MEMORY MALLOC-STATS", "")
            .summary("Says that the allocator has no statistics, as Redis does without jemalloc.")
            .arity(2)
            .tips(Tip.NONDETERMINISTIC, Tip.ALL_SHARDS, Tip.SPECIAL_RESPONSE)
            .handler(call -> call.reply().bulk("Stats not supported for the current allocator"));
}
