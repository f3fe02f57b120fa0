package io.mortise.hyperloglog;

import static io.mortise.api.command.Flag.DENY_OOM;
import static io.mortise.api.command.Flag.FAST;
import static io.mortise.api.command.Flag.READ_ONLY;
import static io.mortise.api.command.Flag.VERBATIM;
import static io.mortise.api.command.Flag.WRITE;
import static io.mortise.api.command.KeyFlag.ACCESS;
import static io.mortise.api.command.KeyFlag.INSERT;
import static io.mortise.api.command.KeyFlag.READ;
import static io.mortise.api.command.KeyFlag.READ_WRITE;

import io.mortise.api.command.Call;
import io.mortise.api.command.Command;
import io.mortise.api.command.Family;
import io.mortise.api.command.KeySpec;
import io.mortise.api.setting.Setting;
import java.util.List;

/** {@code PFADD}, {@code PFCOUNT} and {@code PFMERGE}. */
final class HyperLogLogCommands {
    private static final Family HYPERLOGLOG = Family.of("hyperloglog", "hyperloglog");

    private final Setting<Long> maxSparseBytes;

    HyperLogLogCommands(Setting<Long> maxSparseBytes) {
        this.maxSparseBytes = maxSparseBytes;
    }

    List<Command> commands() {
        return List.of(pfadd, pfcount, pfmerge);
    }

    private final Command pfadd = HYPERLOGLOG
            .command("PFADD", "key [element...]")
            .summary("Adds elements to a HyperLogLog, and returns whether that changed it.")
            .arity(-2)
            .flags(WRITE, DENY_OOM, FAST, VERBATIM)
            .keys(KeySpec.at(1, READ_WRITE, INSERT))
            .handler(this::add);

    private void add(Call call) {
        HyperLogLog counter = open(call, 1);
        boolean changed = !counter.exists();
        for (int position = 2; position < call.count(); position++) {
            long hash = MurmurHash.hash(call.bytes(position));
            changed |= counter.raise(Registers.index(hash), Registers.rank(hash));
        }
        if (changed) {
            counter.save();
        }
        call.reply().oneOrZero(changed);
    }

    /** {@code PFCOUNT} may write the cached count. That raises no keyspace event. */
    private final Command pfcount = HYPERLOGLOG
            .command("PFCOUNT", "key...")
            .summary("Estimates how many distinct elements were added to any of the HyperLogLogs.")
            .arity(-2)
            .flags(READ_ONLY, VERBATIM)
            .keys(KeySpec.from(1, READ_WRITE, ACCESS))
            .event(Command.NO_EVENT)
            .handler(this::count);

    private void count(Call call) {
        if (call.count() == 2) {
            call.reply().integer(open(call, 1).count());
            return;
        }
        Registers union = new Registers();
        for (int position = 1; position < call.count(); position++) {
            open(call, position).addTo(union);
        }
        call.reply().integer(union.estimate());
    }

    private final Command pfmerge = HYPERLOGLOG
            .command("PFMERGE", "destkey:key [sourcekey:key...]")
            .summary("Adds to a HyperLogLog everything that others have counted.")
            .arity(-2)
            .flags(WRITE, DENY_OOM, VERBATIM)
            .keys(KeySpec.at(1, READ_WRITE, ACCESS, INSERT), KeySpec.from(2, READ, ACCESS))
            .event("pfadd")
            .handler(this::merge);

    private void merge(Call call) {
        Registers union = new Registers();
        boolean anyDense = false;
        for (int position = 1; position < call.count(); position++) {
            HyperLogLog source = open(call, position);
            source.addTo(union);
            anyDense |= source.isDense();
        }
        open(call, 1).raiseTo(union, anyDense);
        call.reply().ok();
    }

    private HyperLogLog open(Call call, int position) {
        return new HyperLogLog(call.keyspace(), call.key(position), maxSparseBytes.get());
    }
}
