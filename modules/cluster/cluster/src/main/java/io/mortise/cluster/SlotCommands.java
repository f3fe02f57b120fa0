package io.mortise.cluster;

import static io.mortise.cluster.ClusterCommandSupport.adminCommand;
import static io.mortise.cluster.ClusterCommandSupport.readCommand;

import io.mortise.api.command.Call;
import io.mortise.api.command.Command;
import io.mortise.api.command.CommandException;
import io.mortise.api.command.Handler;
import io.mortise.api.command.Reply;
import io.mortise.api.command.Scope;
import io.mortise.api.command.Tip;
import io.mortise.api.keyspace.Key;
import io.mortise.cluster.ClusterMessage.Ticket;
import io.mortise.cluster.topology.OwnershipChange;
import io.mortise.cluster.topology.SlotSet;
import io.mortise.cluster.topology.TopologyChange;
import io.mortise.spi.session.SystemSession;
import java.util.List;
import java.util.function.BiFunction;
import java.util.stream.Stream;

/** The {@code CLUSTER} subcommands that inspect, assign and migrate slots. */
final class SlotCommands {

    private final ClusterCommandSupport support;

    SlotCommands(ClusterCommandSupport support) {
        this.support = support;
    }

    List<Command> commands() {
        return Stream.of(contents(), assignments(), moves())
                .flatMap(List::stream)
                .toList();
    }

    private List<Command> contents() {
        return List.of(
                readCommand("KEYSLOT", "key:string")
                        .summary("Returns a key's hash slot.")
                        .arity(3)
                        .handler(support.immediate((call, node) ->
                                call.reply().integer(call.server().slotOf(call.bytes(2))))),
                readCommand("COUNTKEYSINSLOT", "slot:integer")
                        .summary("Counts the keys that this node has in a slot.")
                        .arity(3)
                        .scope(Scope.SERVER)
                        .handler(support.immediate((call, node) -> countKeys(call))),
                readCommand("GETKEYSINSLOT", "slot:integer count:integer")
                        .summary("Lists keys that this node has in a slot.")
                        .arity(4)
                        .scope(Scope.SERVER)
                        .tips(Tip.NONDETERMINISTIC)
                        .handler(support.immediate((call, node) -> listKeys(call))));
    }

    private static void countKeys(Call call) {
        long slot = call.integer(2);
        if (slot < 0 || slot >= Key.SLOTS) {
            throw new CommandException("ERR Invalid slot");
        }
        call.reply().integer(call.keyspace().keysInSlot((int) slot, Long.MAX_VALUE, name -> {}));
    }

    private static void listKeys(Call call) {
        long slot = call.integer(2);
        long limit = call.integer(3);
        if (slot < 0 || slot >= Key.SLOTS || limit < 0) {
            throw new CommandException("ERR Invalid slot or number of keys");
        }
        Reply reply = call.reply();
        int begun = reply.begin();
        reply.endArray(begun, call.keyspace().keysInSlot((int) slot, limit, reply::bulk));
    }

    private List<Command> assignments() {
        String ranges = "<start-slot:integer end-slot:integer>...";
        return List.of(
                adminCommand("ADDSLOTS", "slot:integer...")
                        .summary("Gives this node slots that nobody has.")
                        .arity(-3)
                        .handler(assigning(1, OwnershipChange.Claim::new)),
                adminCommand("ADDSLOTSRANGE", ranges)
                        .summary("Gives this node ranges of slots that nobody has.")
                        .arity(-4)
                        .handler(assigning(2, OwnershipChange.Claim::new)),
                adminCommand("DELSLOTS", "slot:integer...")
                        .summary("Leaves slots of this node, or of a shard that is down, to nobody.")
                        .arity(-3)
                        .handler(assigning(1, OwnershipChange.Release::new)),
                adminCommand("DELSLOTSRANGE", ranges)
                        .summary("Leaves ranges of slots of this node, or of a shard that is down, to nobody.")
                        .arity(-4)
                        .handler(assigning(2, OwnershipChange.Release::new)),
                adminCommand("FLUSHSLOTS", "")
                        .summary("Leaves all the slots of this node, which must be empty, to nobody.")
                        .arity(2)
                        .scope(Scope.SERVER)
                        .handler(support.deferred(SlotCommands::flushSlots)));
    }

    private Handler assigning(int argumentsPerRange, BiFunction<String, SlotSet, TopologyChange> change) {
        return support.deferred((call, node) -> {
            SlotSet slots = slots(call, argumentsPerRange);
            return () -> node.changes.commit(change.apply(node.id(), slots));
        });
    }

    private static SlotSet slots(Call call, int argumentsPerRange) {
        if (call.count() % argumentsPerRange != 0) {
            throw CommandException.wrongArity(call.command());
        }
        return SlotArguments.ranges(call, 2, call.count(), argumentsPerRange);
    }

    private static Runnable flushSlots(Call call, ClusterNode node) {
        if (call.keyspace().size() > 0) {
            throw new CommandException("ERR DB must be empty to perform CLUSTER FLUSHSLOTS.");
        }
        SlotSet own = node.view().isPrimary() ? node.view().shard().slots() : SlotSet.NONE;
        return () -> node.changes.commit(new OwnershipChange.Release(node.id(), own));
    }

    private List<Command> moves() {
        return List.of(
                adminCommand("SETSLOT", "slot:integer <IMPORTING node-id | MIGRATING node-id | NODE node-id | STABLE>")
                        .summary("Begins, ends or gives up the move of a slot.")
                        .arity(-4)
                        .handler(support.deferred(SlotCommands::setSlot)),
                adminCommand("TRANSFER", "slot:integer epoch:integer number:integer shard-id")
                        .summary(
                                "Sent by MIGRATE ahead of a moving slot's keys, so that a stale attempt can be cut off.")
                        .arity(6)
                        .handler(support.immediate(SlotCommands::transfer)));
    }

    private static Runnable setSlot(Call call, ClusterNode node) {
        if (!node.view().isPrimary()) {
            throw new CommandException("ERR Please use SETSLOT only with masters.");
        }
        int slot = SlotArguments.slot(call, 2);
        String other = call.count() == 5 ? call.bytes(4).toString() : null;
        if (other != null && call.is(3, "MIGRATING")) {
            return () -> node.changes.commit(new OwnershipChange.Migrate(node.id(), slot, other));
        } else if (other != null && call.is(3, "IMPORTING")) {
            return () -> node.changes.commit(new OwnershipChange.Import(node.id(), slot, other));
        } else if (other != null && call.is(3, "NODE")) {
            return () -> node.handover.assign(slot, other);
        } else if (call.count() == 4 && call.is(3, "STABLE")) {
            return () -> node.changes.commit(new OwnershipChange.Stabilize(node.id(), slot));
        }
        throw new CommandException("ERR Invalid CLUSTER SETSLOT action or number of arguments. Try CLUSTER HELP");
    }

    private static void transfer(Call call, ClusterNode node) {
        Ticket ticket = new Ticket(
                SlotArguments.slot(call, 2),
                call.integer(3),
                call.integer(4),
                call.bytes(5).toString());
        node.imports.admit(ticket, SystemSession.of(call));
        call.reply().ok();
    }
}
