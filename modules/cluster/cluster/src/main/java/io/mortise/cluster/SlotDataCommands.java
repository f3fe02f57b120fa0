package io.mortise.cluster;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.command.Call;
import io.mortise.api.command.Command;
import io.mortise.api.command.CommandException;
import io.mortise.api.command.Family;
import io.mortise.api.command.Flag;
import io.mortise.api.command.Scope;
import io.mortise.api.keyspace.Key;
import io.mortise.cluster.topology.Shard;
import io.mortise.cluster.topology.SlotSet;
import java.util.ArrayList;
import java.util.List;

/** The commands that delete all keys of some slots. */
final class SlotDataCommands {

    private final ClusterCommandSupport support;

    SlotDataCommands(ClusterCommandSupport support) {
        this.support = support;
    }

    List<Command> commands() {
        return List.of(
                ClusterCommandSupport.FAMILY
                        .command("CLUSTER FLUSHSLOT", "slot:integer [ASYNC | SYNC]")
                        .summary("Deletes the keys that this node has in a slot.")
                        .arity(-3)
                        .flags(Flag.WRITE, Flag.ADMIN, Flag.NO_ASYNC_LOADING, Flag.LONG_RUNNING)
                        .categories("keyspace")
                        .scope(Scope.SERVER)
                        .handler(support.immediate((call, node) -> flushSlot(call))),
                Family.SERVER
                        .command("TRIMSLOTS", "RANGES numranges:integer <start-slot:integer end-slot:integer>...")
                        .summary("Deletes the keys that this node still has in slots that it does not serve.")
                        .arity(-5)
                        .flags(Flag.WRITE, Flag.LONG_RUNNING)
                        .categories("keyspace", "dangerous")
                        .scope(Scope.SERVER)
                        .handler(this::trimSlots));
    }

    private static void flushSlot(Call call) {
        int slot = SlotArguments.slot(call, 2);
        if (call.count() > 4 || (call.count() == 4 && !call.is(3, "ASYNC") && !call.is(3, "SYNC"))) {
            throw CommandException.syntax();
        }
        deleteKeys(call, SlotSet.of(slot));
    }

    /** A Redis node's AOF or replication stream may hold the command, so a standalone server applies it too. */
    private void trimSlots(Call call) {
        if (call.isRepeat()) {
            deleteKeys(call, rangesToTrim(call));
            return;
        }
        support.immediate((same, node) -> {
                    SlotSet slots = rangesToTrim(call);
                    Shard shard = node.view().shard();
                    slots.stream()
                            .filter(slot -> shard.slots().contains(slot)
                                    || shard.importing().containsKey(slot))
                            .findFirst()
                            .ifPresent(slot -> {
                                throw new CommandException("ERR the slot " + slot + " is served by this node");
                            });
                    deleteKeys(call, slots);
                })
                .handle(call);
    }

    private static SlotSet rangesToTrim(Call call) {
        if (!call.is(1, "RANGES")) {
            throw new CommandException("ERR missing ranges argument");
        }
        long ranges = call.integer(2);
        if (ranges < 1 || ranges > Key.SLOTS || call.count() != 3 + 2 * ranges) {
            throw new CommandException("ERR invalid number of ranges");
        }
        return SlotArguments.ranges(call, 3, call.count(), 2);
    }

    private static void deleteKeys(Call call, SlotSet slots) {
        slots.stream().forEach(slot -> {
            List<Bytes> names = new ArrayList<>();
            call.keyspace().keysInSlot(slot, Long.MAX_VALUE, names::add);
            names.forEach(name -> call.keyspace().delete(call.key(name)));
        });
        call.reply().ok();
    }
}
