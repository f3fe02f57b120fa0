package io.mortise.cluster;

import static java.util.stream.Collectors.joining;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.command.Call;
import io.mortise.api.command.Command;
import io.mortise.api.command.CommandException;
import io.mortise.api.command.Options;
import io.mortise.api.command.Reply;
import io.mortise.api.command.Scope;
import io.mortise.api.command.Tip;
import io.mortise.cluster.topology.Node;
import io.mortise.cluster.topology.OwnershipChange;
import io.mortise.cluster.topology.Shard;
import io.mortise.cluster.topology.SlotSet;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;

/**
 * The commands that have a node move slots by itself. Redis's {@code CLUSTER MIGRATION} goes to the target, and Valkey's
 * {@code CLUSTER MIGRATESLOTS} to the source. Only the node that got the command knows the task.
 */
final class SlotMigrationCommands {

    private static final String RANGES = "<start-slot:integer end-slot:integer>...";
    private static final int ENDED_TASKS_KEPT = 32;

    private final ClusterCommandSupport support;

    /** Oldest first. The commands take the gate, which guards the list. */
    private final List<SlotMigrationTask> tasks = new ArrayList<>();

    SlotMigrationCommands(ClusterCommandSupport support) {
        this.support = support;
    }

    List<Command> commands() {
        return List.of(
                declare("MIGRATION", "<IMPORT " + RANGES + " | CANCEL <ID task-id | ALL> | STATUS <ID task-id | ALL>>")
                        .summary("Starts, cancels or shows a background move of slots to this node.")
                        .arity(-4)
                        .handler(support.immediate(this::migration)),
                declare("MIGRATESLOTS", "<SLOTSRANGE " + RANGES + " NODE node-id>...")
                        .summary("Starts background moves of this node's slots to other nodes.")
                        .arity(-4)
                        .handler(support.immediate(this::migrateSlots)),
                declare("GETSLOTMIGRATIONS", "")
                        .summary("Lists the background moves of slots that were started on this node.")
                        .arity(2)
                        .tips(Tip.NONDETERMINISTIC)
                        .handler(
                                support.immediate((call, node) -> list(call, tasks, task -> valkeyFields(task, node)))),
                declare("CANCELSLOTMIGRATIONS", "")
                        .summary("Ends each background move of slots after its current slot.")
                        .arity(2)
                        .handler(support.immediate((call, node) -> {
                            if (cancel(tasks) == 0) {
                                throw new CommandException("ERR No migrations ongoing");
                            }
                            call.reply().ok();
                        })));
    }

    private static Command.Builder declare(String name, String syntax) {
        return ClusterCommandSupport.adminCommand(name, syntax).scope(Scope.SERVER);
    }

    private void migration(Call call, ClusterNode node) {
        if (call.is(2, "IMPORT")) {
            String id = start(node, importTask(call, node.view())).id;
            call.reply().bulk(id);
        } else if (call.is(2, "CANCEL")) {
            call.reply().integer(cancel(selected(call)));
        } else if (call.is(2, "STATUS")) {
            list(call, selected(call), task -> redisFields(task, node));
        } else {
            throw new CommandException("ERR unknown argument");
        }
    }

    private SlotMigrationTask importTask(Call call, ClusterView view) {
        if (call.count() % 2 == 0) {
            throw CommandException.wrongArity(call.command());
        }
        SlotSet slots = SlotArguments.ranges(call, 3, call.count(), 2);
        Shard owner = view.topology().ownerOf(slots.ranges().get(0).first());
        if (owner == null || !slots.minus(owner.slots()).isEmpty()) {
            throw new CommandException("ERR the slots must all belong to one node");
        }
        if (owner.id().equals(view.shard().id())) {
            throw new CommandException("ERR this node is already the owner of the slot range");
        }
        requireFree(view, slots);
        return new SlotMigrationTask(call, slots, view.topology().primaryOf(owner), view.me());
    }

    private void migrateSlots(Call call, ClusterNode node) {
        ClusterView view = node.view();
        List<SlotMigrationTask> wanted = new ArrayList<>();
        SlotSet available = view.shard().slots();
        for (Options options = call.options(2); options.hasNext(); ) {
            SlotSet slots = rangesBeforeNode(call, options);
            if (!slots.minus(available).isEmpty()) {
                throw new CommandException("ERR Slots are not served by this node.");
            }
            available = available.minus(slots);
            requireFree(view, slots);
            wanted.add(new SlotMigrationTask(call, slots, view.me(), target(view, call.bytes(options.next()))));
        }
        wanted.forEach(task -> start(node, task));
        call.reply().ok();
    }

    /** Consumes {@code SLOTSRANGE}, the ranges, and {@code NODE}. */
    private static SlotSet rangesBeforeNode(Call call, Options options) {
        if (!options.accept("SLOTSRANGE", 2)) {
            throw CommandException.syntax();
        }
        int from = options.position();
        do {
            options.next();
            options.next();
        } while (!options.accept("NODE", 1));
        return SlotArguments.ranges(call, from, options.position() - 1, 2);
    }

    private static Node target(ClusterView view, Bytes id) {
        if (!view.topology().nodes().containsKey(id.toString())) {
            throw CommandException.quoting("ERR Invalid node name: %s", id);
        }
        if (id.toString().equals(view.me().id())) {
            throw new CommandException("ERR Target node can not be this node.");
        }
        return view.topology().primaryOf(OwnershipChange.primaryShard(view.topology(), id.toString()));
    }

    private void requireFree(ClusterView view, SlotSet slots) {
        view.requireServingPrimary();
        boolean taken = tasks.stream()
                        .anyMatch(task ->
                                task.state == SlotMigrationTask.State.RUNNING && task.slots.firstSharedWith(slots) >= 0)
                || view.topology().shards().values().stream()
                        .flatMap(shard -> shard.migrating().keySet().stream())
                        .anyMatch(slots::contains);
        if (taken) {
            throw new CommandException("ERR one of the slots is moving already");
        }
    }

    private SlotMigrationTask start(ClusterNode node, SlotMigrationTask task) {
        List<SlotMigrationTask> ended = tasks.stream()
                .filter(old -> old.state != SlotMigrationTask.State.RUNNING)
                .toList();
        tasks.removeAll(ended.subList(0, Math.max(0, ended.size() - ENDED_TASKS_KEPT)));
        tasks.add(task);
        node.executor.execute(task);
        return task;
    }

    private List<SlotMigrationTask> selected(Call call) {
        if (call.count() == 4 && call.is(3, "ALL")) {
            return tasks;
        }
        if (call.count() == 5 && call.is(3, "ID")) {
            return tasks.stream().filter(task -> call.is(4, task.id)).toList();
        }
        throw new CommandException("ERR unknown argument");
    }

    private static long cancel(List<SlotMigrationTask> selected) {
        return selected.stream().filter(SlotMigrationTask::cancel).count();
    }

    private static List<Object> redisFields(SlotMigrationTask task, ClusterNode node) {
        SlotMigrationTask.State state = task.state;
        return List.of(
                "id",
                task.id,
                "slots",
                ranges(task),
                "source",
                task.source.id(),
                "dest",
                task.target.id(),
                "operation",
                isImport(task, node) ? "import" : "migrate",
                "state",
                state.inRedis,
                "last_error",
                task.error,
                "retries",
                0L,
                "create_time",
                task.createdAt,
                "start_time",
                task.createdAt,
                "end_time",
                state == SlotMigrationTask.State.RUNNING ? -1 : task.updatedAt,
                "write_pause_ms",
                0L);
    }

    private static List<Object> valkeyFields(SlotMigrationTask task, ClusterNode node) {
        long updated = TimeUnit.MILLISECONDS.toSeconds(task.updatedAt);
        return List.of(
                "name",
                task.id,
                "operation",
                isImport(task, node) ? "IMPORT" : "EXPORT",
                "slot_ranges",
                ranges(task),
                "target_node",
                task.target.id(),
                "source_node",
                task.source.id(),
                "create_time",
                TimeUnit.MILLISECONDS.toSeconds(task.createdAt),
                "last_update_time",
                updated,
                "last_ack_time",
                updated,
                "state",
                task.state.inValkey,
                "message",
                task.error);
    }

    private static boolean isImport(SlotMigrationTask task, ClusterNode node) {
        return task.target.id().equals(node.id());
    }

    private static String ranges(SlotMigrationTask task) {
        return task.slots.ranges().stream()
                .map(range -> range.first() + "-" + range.last())
                .collect(joining(" "));
    }

    /** Replies with a map for each task. The function gives the map's names and values in turn. */
    private static void list(
            Call call, List<SlotMigrationTask> listed, Function<SlotMigrationTask, List<Object>> describer) {
        Reply reply = call.reply();
        reply.array(listed.size());
        for (SlotMigrationTask task : listed) {
            List<Object> fields = describer.apply(task);
            reply.map(fields.size() / 2);
            for (Object field : fields) {
                if (field instanceof Long number) {
                    reply.integer(number);
                } else {
                    reply.bulk(field.toString());
                }
            }
        }
    }
}
